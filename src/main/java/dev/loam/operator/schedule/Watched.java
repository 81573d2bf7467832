package dev.loam.operator.schedule;

import dev.loam.api.InputReference;
import dev.loam.api.KeyReference;
import dev.loam.api.Reference;
import dev.loam.api.Source;
import dev.loam.api.Stack;
import dev.loam.api.StackSpec;
import dev.loam.api.StateSettings;
import dev.loam.kube.StackStates;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An object whose changes may matter to a Stack. */
public record Watched(String kind, String namespace, String name) {
    public static final String SECRET = "Secret";
    public static final String CONFIG_MAP = "ConfigMap";
    public static final String STACK = "Stack";

    /** Everything that the Stack's spec refers to. */
    public static List<Watched> inputs(Stack stack) {
        StackSpec spec = stack.getSpec();
        Names names = new Names(stack.namespace());
        Source source = spec.source();
        names.add(CONFIG_MAP, source.configMapRef(), Reference::name);
        names.add(SECRET, source.git() == null ? null : source.git().secretRef(), Reference::name);
        if (source.fluxRef() != null) {
            names.add(source.fluxRef().kind().kind(), source.fluxRef(), Source.FluxReference::name);
        }
        spec.varsFrom().forEach(from -> names.either(from.secretRef(), from.configMapRef(), InputReference::name));
        spec.envFrom().forEach(from -> names.either(from.secretRef(), from.configMapRef(), InputReference::name));
        spec.filesFrom().forEach(from -> names.either(from.secretRef(), from.configMapRef(), InputReference::name));
        spec.env().stream()
                .flatMap(variable -> Stream.ofNullable(variable.valueFrom()))
                .forEach(from -> names.either(from.secretKeyRef(), from.configMapKeyRef(), KeyReference::name));
        spec.registryTokens().forEach(token -> names.add(SECRET, token.secretKeyRef(), KeyReference::name));
        names.add(
                SECRET,
                spec.state().encryption(),
                encryption -> encryption.secretRef().name());
        spec.upstream().forEach(name -> names.add(STACK, name, Function.identity()));
        return List.copyOf(names.found);
    }

    public static Watched state(Stack stack) {
        return new Watched(
                stack.getSpec().state().kind() == StateSettings.Kind.SECRET ? SECRET : CONFIG_MAP,
                stack.namespace(),
                StackStates.objectName(stack));
    }

    /** Stands for any Stack of the namespace, since a deletion waits for Stacks that it does not name. */
    public static Watched anyStack(String namespace) {
        return new Watched(STACK, namespace, "*");
    }

    @Override
    public String toString() {
        return kind + "/" + namespace + "/" + name;
    }

    private static final class Names {
        private final String namespace;
        private final Set<Watched> found = new LinkedHashSet<>();

        Names(String namespace) {
            this.namespace = namespace;
        }

        <T> void add(String kind, @Nullable T reference, Function<T, String> name) {
            if (reference != null) {
                found.add(new Watched(kind, namespace, name.apply(reference)));
            }
        }

        <T> void either(@Nullable T secret, @Nullable T configMap, Function<T, String> name) {
            add(SECRET, secret, name);
            add(CONFIG_MAP, configMap, name);
        }
    }
}
