package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.BodySchema;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The parts of a block that an override file cannot change, or does not change although it may name them. */
final class Overrides {
    private static final BodySchema FIXED = BodySchema.of("depends_on")
            .block("validation")
            .block("precondition")
            .block("postcondition")
            .block("lifecycle");

    private Overrides() {}

    static Body.Block merge(Body.Block base, Body.Block override, Diagnostics diagnostics) {
        refuseFixedParts(override.body(), diagnostics);
        return new Body.Block(
                base.type(),
                base.labels(),
                new MergedBody(base.body(), override.body(), MergedBody.Part.BLOCK),
                base.header());
    }

    /** Whether the argument of the override takes effect. */
    static boolean takesEffect(MergedBody.Part part, Body.Attribute given, Optional<Expression> base) {
        boolean empty = Expressions.asList(given.expression())
                .map(List::isEmpty)
                .or(() -> Expressions.asMap(given.expression()).map(List::isEmpty))
                .orElse(false);
        return switch (part) {
            case BLOCK ->
                !(empty && (given.name().equals("depends_on") || given.name().equals("providers")));
            case LIFECYCLE ->
                switch (given.name()) {
                    case "enabled", "replace_triggered_by" -> false;
                    case "ignore_changes" ->
                        !empty && !base.flatMap(Expressions::asKeyword).equals(Optional.of("all"));
                    default -> true;
                };
            case OTHER -> true;
        };
    }

    /** The body as the ordinary file has it, then as each override leaves it. */
    static List<Body> stages(Body body) {
        List<Body> stages = new ArrayList<>(List.of(body));
        while (stages.getFirst() instanceof MergedBody merged && merged.part() == MergedBody.Part.BLOCK) {
            stages.addFirst(merged.base());
        }
        return stages;
    }

    private static void refuseFixedParts(Body body, Diagnostics diagnostics) {
        Arguments arguments = new Arguments(body.partialContent(FIXED, new Diagnostics()), diagnostics);
        String detail = "cannot be changed by an override file.";
        arguments.refuse("Unsupported override", detail, "validation", "precondition", "postcondition");
        if (!arguments.list("depends_on").isEmpty()) {
            arguments.refuse("Unsupported override", detail, "depends_on");
        }
        arguments.blocks("lifecycle").forEach(lifecycle -> refuseFixedParts(lifecycle.body(), diagnostics));
    }
}
