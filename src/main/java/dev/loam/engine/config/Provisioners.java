package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.BodySchema;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.value.Text;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads the {@code provisioner} blocks of a resource or a {@code removed} block. */
final class Provisioners {
    private static final BodySchema SCHEMA = BodySchema.of("when", "on_failure")
            .block("connection")
            .block("lifecycle")
            .block(Arguments.ESCAPE);
    private static final Set<String> KNOWN_ON_DESTROY = Set.of("self", "path", "terraform", "tofu");

    private Provisioners() {}

    static List<Provisioner> read(Arguments owner) {
        Optional<Body.Block> connection = owner.atMostOne("connection");
        List<Provisioner> provisioners = owner.blocks("provisioner").stream()
                .map(block -> read(block, connection.map(Body.Block::body), owner.diagnostics()))
                .toList();
        if (provisioners.stream().anyMatch(Provisioner::onDestroy)) {
            connection.ifPresent(block -> checkDestroyReferences(block.body(), owner.diagnostics()));
        }
        return provisioners;
    }

    private static Provisioner read(Body.Block block, Optional<Body> shared, Diagnostics diagnostics) {
        String type = block.labels().getFirst();
        if (!type.equals("local-exec")) {
            diagnostics.error(
                    block.header(),
                    "Unsupported provisioner",
                    "Loam does not run the " + Text.quote(type) + " provisioner, only \"local-exec\"."
                            + Suggestion.didYouMean(type, List.of("local-exec")));
        }
        Arguments arguments = Arguments.someOf(block.body(), SCHEMA, diagnostics);
        arguments.refuseReserved("lifecycle");
        Optional<Body.Block> connection = arguments.atMostOne("connection");
        Body body = arguments.rest();
        boolean onDestroy = arguments.keyword("when", "create", "destroy").equals("destroy");
        if (onDestroy) {
            checkDestroyReferences(body, diagnostics);
            connection.ifPresent(own -> checkDestroyReferences(own.body(), diagnostics));
        }
        return new Provisioner(
                body,
                connection.map(own -> shared.<Body>map(under -> new MergedBody(under, own.body()))
                        .orElse(own.body())),
                onDestroy,
                arguments.keyword("on_failure", "fail", "continue").equals("continue"),
                block.header());
    }

    private static void checkDestroyReferences(Body body, Diagnostics diagnostics) {
        body.attributes(new Diagnostics()).values().stream()
                .flatMap(attribute -> Expressions.traversals(attribute.expression()).stream())
                .filter(reference ->
                        !KNOWN_ON_DESTROY.contains(reference.root()) && !MetaArguments.isInstanceKey(reference))
                .forEach(
                        reference -> diagnostics.error(
                                reference.range(),
                                "Invalid reference from destroy provisioner",
                                "On destroy, only self, count.index and each.key are at hand. Keep what else it needs in an attribute of the resource."));
    }
}
