package dev.loam.engine.analysis;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.Resource;
import dev.loam.engine.config.ModuleCall;
import dev.loam.engine.config.ModuleDefinition;
import dev.loam.engine.config.Repetition;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.hcl.Expression.Step;
import dev.loam.engine.hcl.Expression.Traversal;
import java.util.Optional;

/** What the start of a traversal names. */
public sealed interface Reference {
    /** How many steps after the root belong to the name. Instance keys and outputs are not counted. */
    default int steps() {
        return 1;
    }

    record ToVariable(String name) implements Reference {}

    record ToLocal(String name) implements Reference {}

    record ToResource(Resource resource, int steps) implements Reference {}

    record ToModule(String call) implements Reference {}

    /** An attribute of {@code count}, {@code each}, {@code path} or {@code terraform}. */
    record ToContext(String object, String attribute) implements Reference {}

    record ToSelf() implements Reference {
        @Override
        public int steps() {
            return 0;
        }
    }

    static Reference of(Traversal traversal) {
        return switch (traversal.root()) {
            case "var" -> new ToVariable(name(traversal, 0, "a variable's name"));
            case "local" -> new ToLocal(name(traversal, 0, "a local value's name"));
            case "module" -> new ToModule(name(traversal, 0, "a module call's name"));
            case "self" -> new ToSelf();
            case "count", "each", "path", "terraform", "tofu" ->
                new ToContext(traversal.root(), name(traversal, 0, "one of its attributes"));
            case "data" -> prefixed(traversal, Resource.Mode.DATA);
            case "ephemeral" -> prefixed(traversal, Resource.Mode.EPHEMERAL);
            case "resource" -> prefixed(traversal, Resource.Mode.MANAGED);
            case "template", "lazy", "arg" ->
                throw Diagnostic.error(
                                traversal.range(),
                                "Reserved symbol name",
                                "The name \"%s\" is reserved. To refer to a resource of that type, put \"resource.\" before it."
                                        .formatted(traversal.root()))
                        .exception();
            default ->
                new ToResource(
                        new Resource(
                                Resource.Mode.MANAGED,
                                traversal.root(),
                                name(traversal, 0, "a resource's name; if you meant text, put it in quotes")),
                        1);
        };
    }

    /** The constant key at that step, if it is of the kind that the repetition gives its instances. */
    static Optional<InstanceKey> keyAt(Traversal traversal, int step, Repetition repetition) {
        if (step >= traversal.steps().size() || !(traversal.steps().get(step) instanceof Step.Key key)) {
            return Optional.empty();
        }
        return InstanceKey.of(key.key())
                .filter(found -> found instanceof InstanceKey.Index
                        ? repetition instanceof Repetition.Count
                        : repetition instanceof Repetition.ForEach);
    }

    /** One output of one module instance, which is all that such a reference has to wait for. */
    record SingleOutput(InstanceKey key, String name, int steps) {}

    static Optional<SingleOutput> singleOutput(Traversal traversal, ModuleCall call, ModuleDefinition module) {
        boolean keyed = isKeyed(call.repetition());
        Optional<InstanceKey> key = keyed ? keyAt(traversal, 1, call.repetition()) : Optional.of(InstanceKey.NONE);
        int step = keyed ? 2 : 1;
        if (key.isPresent()
                && step < traversal.steps().size()
                && traversal.steps().get(step) instanceof Step.Attribute output
                && module.outputs().containsKey(output.name())) {
            return Optional.of(new SingleOutput(key.get(), output.name(), step + 1));
        }
        return Optional.empty();
    }

    static boolean isKeyed(Repetition repetition) {
        return repetition instanceof Repetition.Count || repetition instanceof Repetition.ForEach;
    }

    private static Reference prefixed(Traversal traversal, Resource.Mode mode) {
        String expected = "a type and a name";
        return new ToResource(new Resource(mode, name(traversal, 0, expected), name(traversal, 1, expected)), 2);
    }

    private static String name(Traversal traversal, int step, String expected) {
        if (step < traversal.steps().size() && traversal.steps().get(step) instanceof Step.Attribute attribute) {
            return attribute.name();
        }
        throw Diagnostic.error(
                        traversal.range(),
                        "Invalid reference",
                        "\"%s\" cannot stand alone: it must be followed by a dot and %s."
                                .formatted(traversal.root(), expected))
                .exception();
    }
}
