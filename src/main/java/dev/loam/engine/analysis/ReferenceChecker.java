package dev.loam.engine.analysis;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.config.ModuleCall;
import dev.loam.engine.config.ModuleDefinition;
import dev.loam.engine.config.ModuleTree;
import dev.loam.engine.config.Repetition;
import dev.loam.engine.config.ResourceDeclaration;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression.Step;
import dev.loam.engine.hcl.Expression.Traversal;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Finds the block behind a reference, and refuses what is wrong whatever the values, inside {@code try} too. */
final class ReferenceChecker {
    private static final Map<String, List<String>> CONTEXT = Map.of(
            "count",
            List.of("index"),
            "each",
            List.of("key", "value"),
            "path",
            List.of("module", "root", "cwd"),
            "terraform",
            List.of("workspace", "applying"),
            "tofu",
            List.of("workspace", "applying"));

    /** Where an expression stands, which decides the names that it may use. */
    record Place(ModulePath module, Repetition repetition, Optional<Schema> self) {
        static Place in(ModulePath module) {
            return new Place(module, new Repetition.Single(), Optional.empty());
        }

        Place repeated(Repetition by) {
            return new Place(module, by, self);
        }

        Place withSelf(Schema schema) {
            return new Place(module, repetition, Optional.of(schema));
        }
    }

    private final ModuleTree tree;
    private final Map<ResourceBlock, CompiledResource> resources;

    ReferenceChecker(ModuleTree tree, Map<ResourceBlock, CompiledResource> resources) {
        this.tree = tree;
        this.resources = resources;
    }

    Optional<Need> check(Traversal traversal, Place place, Diagnostics warnings) {
        ModulePath path = place.module();
        ModuleDefinition module = tree.module(path);
        return switch (Reference.of(traversal)) {
            case Reference.ToVariable(String name) -> {
                declared(module.variables(), name, "input variable", traversal);
                yield Optional.of(Need.whole(new Vertex.OfVariable(path, name)));
            }
            case Reference.ToLocal(String name) -> {
                declared(module.locals(), name, "local value", traversal);
                yield Optional.of(Need.whole(new Vertex.OfLocal(path, name)));
            }
            case Reference.ToModule(String name) ->
                Optional.of(module(
                        declared(module.calls(), name, "module", traversal), path.child(name), traversal, warnings));
            case Reference.ToResource(Resource resource, int steps) ->
                Optional.of(resource(new ResourceBlock(path, resource), traversal, steps, warnings));
            case Reference.ToContext context -> {
                context(context, traversal, place);
                yield Optional.empty();
            }
            case Reference.ToSelf _ -> {
                Schema schema = place.self()
                        .orElseThrow(() -> error(
                                traversal,
                                "Invalid \"self\" reference",
                                "\"self\" can be used only in a resource's provisioners and postconditions."));
                attributes(schema, traversal.steps(), warnings);
                yield Optional.empty();
            }
        };
    }

    /** Follows the steps through an unknown of the schema's type, which fails where any value would. */
    static void attributes(Schema schema, List<Step> steps, Diagnostics warnings) {
        if (!steps.isEmpty() && steps.getFirst() instanceof Step.Attribute first) {
            Schema.Attribute attribute = schema.attributes().get(first.name());
            if (attribute == null && !schema.blocks().containsKey(first.name())) {
                throw Diagnostic.error(
                                first.range(),
                                "Unsupported attribute",
                                "This object has no argument, nested block, or exported attribute named \"%s\".%s"
                                        .formatted(
                                                first.name(),
                                                Suggestion.didYouMean(
                                                        first.name(),
                                                        schema.type()
                                                                .attributes()
                                                                .keySet())))
                        .exception();
            }
            if (attribute != null && attribute.is(Schema.Flag.DEPRECATED)) {
                warnings.add(Diagnostic.warning(
                        first.range(),
                        "Deprecated attribute",
                        "The provider has deprecated the attribute \"%s\".".formatted(first.name())));
            }
        }
        Evaluator.traverse(Value.unknown(schema.type()), steps);
    }

    private Need module(ModuleCall call, ModulePath child, Traversal traversal, Diagnostics warnings) {
        Optional<Reference.SingleOutput> single = Reference.singleOutput(traversal, call, tree.module(child));
        if (single.isEmpty()) {
            return Need.whole(new Vertex.ModuleExit(child));
        }
        String name = single.get().name();
        Objects.requireNonNull(tree.module(child).outputs().get(name))
                .deprecation()
                .ifPresent(message -> warnings.add(Diagnostic.warning(
                        traversal.range(),
                        "Value derived from a deprecated source",
                        "The output \"%s\" of %s is deprecated: %s".formatted(name, child, message))));
        return Need.whole(new Vertex.OfOutput(child, name));
    }

    private Need resource(ResourceBlock block, Traversal traversal, int named, Diagnostics warnings) {
        ResourceDeclaration declaration = tree.resource(block).orElseThrow(() -> undeclared(block, traversal));
        List<Step> rest = traversal.steps().subList(named, traversal.steps().size());
        boolean hasKey = !rest.isEmpty() && rest.getFirst() instanceof Step.Key;
        CompiledResource compiled = resources.get(block);
        if (compiled != null && hasKey == Reference.isKeyed(declaration.repetition())) {
            attributes(compiled.schema(), rest.subList(hasKey ? 1 : 0, rest.size()), warnings);
        } else if (hasKey && !Reference.isKeyed(declaration.repetition())) {
            throw error(
                    traversal,
                    "Unexpected resource instance key",
                    "%s has neither count nor for_each, so a reference to it takes no index."
                            .formatted(block.resource()));
        } else if (!hasKey && !rest.isEmpty() && Reference.isKeyed(declaration.repetition())) {
            boolean counted = declaration.repetition() instanceof Repetition.Count;
            throw error(
                    traversal,
                    "Missing resource instance key",
                    "%1$s has %2$s, so its attributes belong to one instance, such as %1$s[%3$s]."
                            .formatted(
                                    block.resource(),
                                    counted ? "count" : "for_each",
                                    counted ? "count.index" : "each.key"));
        }
        return new Need(new Vertex.OfResource(block), Reference.keyAt(traversal, named, declaration.repetition()));
    }

    private DiagnosticException undeclared(ResourceBlock block, Traversal traversal) {
        Resource wanted = block.resource();
        Set<Resource> declared = tree.module(block.module()).resources().keySet();
        String hint = declared.stream()
                .filter(other ->
                        other.type().equals(wanted.type()) && other.name().equals(wanted.name()))
                .map(other -> " Did you mean \"" + other + "\"?")
                .findFirst()
                .orElseGet(() -> Suggestion.didYouMean(
                        wanted.toString(),
                        declared.stream().map(Resource::toString).toList()));
        return error(
                traversal,
                "Reference to undeclared resource",
                "%s is not declared in %s.%s"
                        .formatted(wanted, block.module().isRoot() ? "the root module" : block.module(), hint));
    }

    private static void context(Reference.ToContext reference, Traversal traversal, Place place) {
        List<String> attributes = Objects.requireNonNull(CONTEXT.get(reference.object()));
        if (!attributes.contains(reference.attribute())) {
            throw error(
                    traversal,
                    "Invalid \"%s\" attribute".formatted(reference.object()),
                    "\"%s\" has only these attributes: %s."
                            .formatted(reference.object(), String.join(", ", attributes)));
        }
        if (reference.object().equals("count") && !(place.repetition() instanceof Repetition.Count)) {
            throw error(
                    traversal,
                    "Reference to \"count\" in non-counted context",
                    "count.index can be used only in the arguments of a block that has count.");
        }
        if (reference.object().equals("each") && !(place.repetition() instanceof Repetition.ForEach)) {
            throw error(
                    traversal,
                    "Reference to \"each\" in context without for_each",
                    "each.key and each.value can be used only in the arguments of a block that has for_each.");
        }
    }

    private static <T> T declared(Map<String, T> declarations, String name, String kind, Traversal traversal) {
        T found = declarations.get(name);
        if (found == null) {
            throw error(
                    traversal,
                    "Reference to undeclared " + kind,
                    "This module declares no %s named \"%s\".%s"
                            .formatted(kind, name, Suggestion.didYouMean(name, declarations.keySet())));
        }
        return found;
    }

    private static DiagnosticException error(Traversal traversal, String summary, String detail) {
        return Diagnostic.error(traversal.range(), summary, detail).exception();
    }
}
