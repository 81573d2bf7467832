package dev.loam.engine.config;

import dev.loam.engine.address.Addresses;
import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.address.Target;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.BodySchema;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads {@code moved}, {@code removed} and {@code import} blocks. */
final class Refactorings {
    private static final BodySchema MOVED = BodySchema.of().requiring("from", "to");
    private static final BodySchema REMOVED =
            BodySchema.of().requiring("from").block("lifecycle").block("provisioner", "type");
    private static final BodySchema IMPORT =
            BodySchema.of("provider", "for_each").requiring("to", "id");

    private Refactorings() {}

    static Optional<Moved> moved(Body.Block block, Diagnostics diagnostics) {
        Arguments arguments = Arguments.of(block.body(), MOVED, diagnostics);
        Optional<Target> from = target(arguments, "from");
        Optional<Target> to = target(arguments, "to");
        if (from.isEmpty() || to.isEmpty()) {
            return Optional.empty();
        }
        if (from.get().resource().isPresent() != to.get().resource().isPresent()) {
            diagnostics.error(
                    block.header(), "Invalid \"moved\" addresses", "Both ends must be resources, or both modules.");
        } else if (hasMode(from.get(), Resource.Mode.EPHEMERAL) || hasMode(to.get(), Resource.Mode.EPHEMERAL)) {
            diagnostics.error(
                    block.header(),
                    "Invalid \"moved\" addresses",
                    "An ephemeral resource is never stored, so there is nothing to move.");
        }
        return Optional.of(new Moved(from.get(), to.get(), block.header()));
    }

    static Optional<Removed> removed(Body.Block block, Diagnostics diagnostics) {
        Arguments arguments = Arguments.of(block.body(), REMOVED, diagnostics);
        Optional<Arguments> lifecycle = arguments
                .atMostOne("lifecycle")
                .map(found -> Arguments.of(found.body(), BodySchema.of("destroy"), diagnostics))
                .filter(given -> given.expression("destroy").isPresent());
        if (lifecycle.isEmpty()) {
            diagnostics.add(Diagnostic.warning(
                    block.header(),
                    "Missing lifecycle from the removed block",
                    "The objects will be forgotten and not destroyed. Say so with lifecycle { destroy = false }."));
        }
        boolean destroy = lifecycle.map(given -> given.flag("destroy", false)).orElse(false);
        List<Provisioner> provisioners = Provisioners.read(arguments);
        Optional<Target> from = target(arguments, "from");
        from.ifPresent(target -> checkRemovable(target, block.header(), diagnostics));
        for (Provisioner provisioner : provisioners) {
            if (!provisioner.onDestroy()
                    || from.filter(target -> target.resource().isEmpty()).isPresent()) {
                diagnostics.error(
                        provisioner.range(),
                        "Invalid \"removed\" block",
                        "It can have provisioners only for a resource, and only with when = destroy.");
            } else if (!destroy) {
                diagnostics.add(Diagnostic.warning(
                        provisioner.range(),
                        "Removed block provisioners will not be executed",
                        "They run only with lifecycle { destroy = true }."));
            }
        }
        return from.map(target -> new Removed(target, destroy, provisioners, block.header()));
    }

    private static void checkRemovable(Target target, SourceRange range, Diagnostics diagnostics) {
        if (target.resource().filter(resource -> !resource.isManaged()).isPresent()) {
            diagnostics.error(
                    range,
                    "Invalid \"removed\" address",
                    "Only managed resources and modules need a removed block. Just delete any other block.");
        }
        if (!target.key().equals(InstanceKey.NONE)
                || target.module().steps().stream().anyMatch(step -> !step.key().equals(InstanceKey.NONE))) {
            diagnostics.error(
                    range,
                    "Invalid \"removed\" address",
                    "A removed block is about all instances, so its address takes no instance keys.");
        }
    }

    static List<Import> imports(
            List<Body.Block> blocks, Map<Resource, ResourceDeclaration> resources, Diagnostics diagnostics) {
        List<Import> imports = new ArrayList<>();
        Map<Target, SourceRange> fixedTargets = new HashMap<>();
        for (Body.Block block : blocks) {
            Arguments arguments = Arguments.of(block.body(), IMPORT, diagnostics);
            arguments
                    .expression("to")
                    .map(Expressions::asNative)
                    .ifPresent(to -> diagnostics.attempt(() -> {
                        Target target = importTarget(to);
                        ResourceBlock resource = new ResourceBlock(
                                target.module().path(), target.resource().orElseThrow());
                        SourceRange earlier = to instanceof Expression.Traversal
                                ? fixedTargets.putIfAbsent(target, block.header())
                                : null;
                        if (earlier != null) {
                            diagnostics.error(
                                    block.header(),
                                    "Duplicate import configuration",
                                    target + " is already imported at " + earlier + ".");
                        }
                        arguments
                                .expression("provider")
                                .flatMap(written -> MetaArguments.providerReference(arguments, written))
                                .ifPresent(provider -> checkImportProvider(provider, resource, resources, diagnostics));
                        arguments
                                .expression("id")
                                .ifPresent(id -> imports.add(new Import(
                                        to, resource, id, arguments.expression("for_each"), block.header())));
                    }));
        }
        return List.copyOf(imports);
    }

    private static void checkImportProvider(
            ProviderReference provider,
            ResourceBlock target,
            Map<Resource, ResourceDeclaration> resources,
            Diagnostics diagnostics) {
        ResourceDeclaration resource = resources.get(target.resource());
        boolean contradicts = resource != null
                && (resource.provider().range().equals(resource.range())
                        || !resource.provider().name().equals(provider.name()));
        if (!target.module().isRoot() || contradicts) {
            diagnostics.error(
                    provider.range(),
                    "Invalid import provider argument",
                    "The resource's own block decides its provider. Set it there, and remove it here.");
        }
    }

    private static Target importTarget(Expression to) {
        Target target = Addresses.target(withConstantKeys(to));
        if (!hasMode(target, Resource.Mode.MANAGED)) {
            throw invalidImportTarget(to);
        }
        return target;
    }

    /** Any key will do for finding the block. */
    private static Expression.Traversal withConstantKeys(Expression expression) {
        return switch (expression) {
            case Expression.Traversal traversal -> traversal;
            case Expression.Access access -> extend(withConstantKeys(access.source()), access.steps(), access.range());
            case Expression.Index index ->
                extend(
                        withConstantKeys(index.collection()),
                        List.of(new Expression.Step.Key(Value.of(0), index.key().range())),
                        index.range());
            default -> throw invalidImportTarget(expression);
        };
    }

    private static Expression.Traversal extend(
            Expression.Traversal start, List<Expression.Step> more, SourceRange range) {
        return new Expression.Traversal(
                start.root(),
                Stream.concat(start.steps().stream(), more.stream()).toList(),
                range);
    }

    private static DiagnosticException invalidImportTarget(Expression to) {
        return Diagnostic.error(
                        to.range(),
                        "Invalid import address",
                        "Write the address of a managed resource's instance, without quotes. Only its keys may be expressions.")
                .exception();
    }

    private static Optional<Target> target(Arguments arguments, String name) {
        return arguments
                .expression(name)
                .flatMap(arguments::traversal)
                .flatMap(traversal -> Arguments.attemptAt(
                        traversal.range(), arguments.diagnostics(), () -> Addresses.target(traversal)));
    }

    private static boolean hasMode(Target target, Resource.Mode mode) {
        return target.resource().filter(resource -> resource.mode() == mode).isPresent();
    }
}
