package dev.loam.engine.analysis;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.analysis.ReferenceChecker.Place;
import dev.loam.engine.config.Condition;
import dev.loam.engine.config.ModuleTree;
import dev.loam.engine.config.ResourceDeclaration;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expression.Traversal;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.schema.DecodedBody;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Gathers what one vertex has to wait for, and checks each reference on the way. */
final class Needs {
    private final ModuleTree tree;
    private final ReferenceChecker checker;
    private final Diagnostics diagnostics;
    private final Vertex owner;
    private final Set<Need> found = new LinkedHashSet<>();

    Needs(ModuleTree tree, ReferenceChecker checker, Diagnostics diagnostics, Vertex owner) {
        this.tree = tree;
        this.checker = checker;
        this.diagnostics = diagnostics;
        this.owner = owner;
    }

    Set<Need> found() {
        return found;
    }

    void vertex(Vertex vertex) {
        found.add(Need.whole(vertex));
    }

    void expression(Expression expression, Place place) {
        gather(Expressions.traversals(expression), Expressions.calls(expression), place, false);
    }

    void body(DecodedBody body, Place place) {
        gather(body.traversals(), body.calls(), place, false);
    }

    void provisioner(DecodedBody body, Place place) {
        gather(body.traversals(), body.calls(), place, true);
    }

    /** For a body that is never evaluated: a reference to nothing is no error there. */
    void unchecked(DecodedBody body, Place place) {
        Needs quiet = new Needs(tree, checker, new Diagnostics(), owner);
        quiet.provisioner(body, place);
        found.addAll(quiet.found);
    }

    /** A variable's validation reads the variable itself. */
    void conditions(List<Condition> conditions, Place place) {
        conditions.stream()
                .flatMap(condition -> Stream.of(condition.condition(), condition.errorMessage()))
                .forEach(expression -> gather(
                        Expressions.traversals(expression),
                        Expressions.calls(expression),
                        place,
                        owner instanceof Vertex.OfVariable));
    }

    /** Returns the vertices that it names. */
    List<Vertex> dependsOn(List<Traversal> traversals, ModulePath module) {
        List<Vertex> named = gather(traversals, List.of(), Place.in(module), true);
        for (Traversal traversal : traversals) {
            diagnostics.attempt(() -> {
                Reference reference = Reference.of(traversal);
                List<Expression.Step> rest = traversal
                        .steps()
                        .subList(reference.steps(), traversal.steps().size());
                int allowed = !rest.isEmpty()
                                && rest.getFirst() instanceof Expression.Step.Key
                                && (reference instanceof Reference.ToModule
                                        || reference instanceof Reference.ToResource)
                        ? 1
                        : 0;
                if (rest.size() > (reference instanceof Reference.ToModule ? allowed + 1 : allowed)) {
                    diagnostics.error(
                            traversal.range(),
                            "Invalid depends_on reference",
                            "depends_on names a whole object, such as a resource, and not one of its attributes.");
                }
            });
        }
        return named;
    }

    private List<Vertex> gather(
            List<Traversal> traversals, List<Expression.Call> calls, Place place, boolean mayNameOwner) {
        List<Vertex> named = new ArrayList<>();
        for (Traversal traversal : traversals) {
            diagnostics.attempt(() -> checker.check(traversal, place, diagnostics)
                    .ifPresent(need -> {
                        if (!need.vertex().equals(owner)) {
                            checkVisible(need.vertex(), traversal);
                            found.add(need);
                            named.add(need.vertex());
                        } else if (!mayNameOwner) {
                            diagnostics.error(
                                    traversal.range(),
                                    owner instanceof Vertex.OfLocal
                                            ? "Self-referencing local value"
                                            : "Self-referential block",
                                    "%s may not refer to itself.".formatted(owner.describe()));
                        }
                    }));
        }
        calls.stream()
                .filter(ProviderFunction::isNamedBy)
                .forEach(call -> diagnostics.attempt(() -> ProviderFunction.of(call, place.module(), tree)
                        .block()
                        .map(Vertex.OfProvider::new)
                        .ifPresent(this::vertex)));
        return named;
    }

    private void checkVisible(Vertex vertex, Traversal traversal) {
        if (vertex instanceof Vertex.OfResource(ResourceBlock block)) {
            tree.resource(block)
                    .flatMap(ResourceDeclaration::check)
                    .filter(check -> !owner.equals(new Vertex.OfCheck(block.module(), check)))
                    .ifPresent(check -> diagnostics.error(
                            traversal.range(),
                            "Reference to scoped resource",
                            "%s belongs to check \"%s\", and can be used only there."
                                    .formatted(block.resource(), check)));
        }
    }
}
