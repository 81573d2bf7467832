package dev.loam.operator.policy;

import dev.loam.api.Reasons;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.MarkedValue;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.Value;
import dev.loam.operator.report.MarkedText;
import dev.loam.operator.report.Redactor;
import dev.loam.operator.report.RunFailure;
import java.util.stream.Stream;

/** Keeps hidden values out of a state that many can read. */
public final class ClearText {
    private ClearText() {}

    /** Refuses a plan that would store a sensitive or Secret-derived value. */
    public static void refuseHiddenValues(Plan plan, Redactor redactor) {
        Stream<String> planned = plan.changes().stream()
                .filter(change -> isHidden(change.after(), redactor)
                        || !redactor.foundIn(change.address().toString()).isEmpty())
                .map(change -> change.address().toString());
        Stream<String> outputs = plan.outputs().stream()
                .filter(output -> isHidden(output.after(), redactor))
                .map(output -> "output." + output.name());
        Stream<String> read = plan.refreshed().objects().entrySet().stream()
                .filter(entry -> MarkedText.of(entry.getValue()).stream().anyMatch(text -> !text.isEmpty())
                        || !redactor.foundIn(entry.getValue().attributes()).isEmpty())
                .map(entry -> entry.getKey().toString());
        Stream.of(planned, outputs, read)
                .flatMap(addresses -> addresses)
                .findFirst()
                .ifPresent(address -> {
                    throw new RunFailure(
                            Reasons.INVALID_CONFIGURATION,
                            address
                                    + " has a value that is sensitive or came from a Secret, and the state is in a ConfigMap, which many can read."
                                    + " Set spec.state.kind to Secret, or set spec.state.encryption.");
                });
    }

    /** A sensitive attribute that is null reveals nothing. */
    private static boolean isHidden(Value value, Redactor redactor) {
        return switch (value) {
            case MarkedValue marked -> !marked.isNull();
            case Sequence sequence -> sequence.elements().stream().anyMatch(element -> isHidden(element, redactor));
            case Mapping mapping -> mapping.entries().values().stream().anyMatch(entry -> isHidden(entry, redactor));
            default -> redactor.isHidden(value);
        };
    }
}
