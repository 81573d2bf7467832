package dev.loam.operator.schedule;

import dev.loam.api.Annotations;
import dev.loam.api.Stack;
import dev.loam.operator.policy.Digest;
import java.util.List;
import java.util.stream.Stream;

/** A Stack runs whenever its signature changes. Its status is no part of it, and no value of any input. */
public final class Signatures {
    private Signatures() {}

    public static String of(Stack stack, Watches watches) {
        Digest digest = new Digest(stack.getMetadata().getUid()).add(ownPart(stack));
        Watched.inputs(stack).forEach(input -> digest.add(input.toString()).add(watches.version(input)));
        return digest.add(String.valueOf(watches.isBeingDeleted(Watched.state(stack))))
                .finish();
    }

    public static List<String> ownPart(Stack stack) {
        return Stream.concat(
                        Stream.of(stack.generation() + " " + stack.isMarkedForDeletion()),
                        Annotations.ALL.stream()
                                .map(key -> stack.annotation(key).orElse("")))
                .toList();
    }
}
