package dev.loam.engine.config;

import dev.loam.engine.address.Resource;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.BodySchema;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads {@code resource}, {@code data} and {@code ephemeral} blocks. */
final class ResourceBlocks {
    private static final BodySchema COMMON = BodySchema.of("count", "for_each", "provider", "depends_on")
            .block("lifecycle")
            .block("locals")
            .block(Arguments.ESCAPE);
    private static final BodySchema PROVISIONED = COMMON.block("connection").block("provisioner", "type");
    private static final BodySchema LIFECYCLE = BodySchema.of(
                    "create_before_destroy", "prevent_destroy", "ignore_changes", "replace_triggered_by", "enabled")
            .block("precondition")
            .block("postcondition");
    private static final Lifecycle DEFAULT_LIFECYCLE =
            new Lifecycle(false, false, List.of(), false, List.of(), List.of(), List.of());
    private static final Set<String> NOT_MANAGED =
            Set.of("data", "ephemeral", "module", "var", "local", "path", "terraform", "tofu", "self", "count", "each");

    private ResourceBlocks() {}

    static ResourceDeclaration read(Body.Block block, Optional<String> check, Diagnostics diagnostics) {
        Resource address = address(block);
        MetaArguments.checkName(address.type(), "resource type name", block.header(), diagnostics);
        MetaArguments.checkName(address.name(), "resource name", block.header(), diagnostics);
        Arguments arguments = Arguments.someOf(
                block.body(), address.mode() == Resource.Mode.DATA ? COMMON : PROVISIONED, diagnostics);
        arguments.refuseReserved("locals");
        if (check.isPresent()) {
            arguments.refuse(
                    "Invalid data block in a check",
                    "is not allowed for a data source inside a check block.",
                    "count",
                    "for_each",
                    "lifecycle");
        }
        Optional<Arguments> lifecycle =
                arguments.atMostOne("lifecycle").map(found -> Arguments.of(found.body(), LIFECYCLE, diagnostics));
        if (!address.isManaged()) {
            arguments.refuse("Invalid block", "is only for managed resources.", "connection", "provisioner");
            lifecycle.ifPresent(given -> given.refuse(
                    "Invalid lifecycle argument",
                    "is only for managed resources.",
                    "create_before_destroy",
                    "prevent_destroy",
                    "ignore_changes",
                    "replace_triggered_by"));
        }
        return new ResourceDeclaration(
                address,
                arguments.rest(),
                MetaArguments.repetition(arguments, lifecycle.flatMap(given -> given.expression("enabled"))),
                arguments
                        .expression("provider")
                        .flatMap(written -> MetaArguments.providerReference(arguments, written))
                        .orElseGet(() -> impliedProvider(address, block.header())),
                arguments.traversals("depends_on"),
                lifecycle.map(ResourceBlocks::lifecycle).orElse(DEFAULT_LIFECYCLE),
                address.isManaged() ? Provisioners.read(arguments) : List.of(),
                arguments.blocks("connection").stream().findFirst().map(Body.Block::body),
                check,
                block.header());
    }

    private static Resource address(Body.Block block) {
        Resource.Mode mode = switch (block.type()) {
            case "data" -> Resource.Mode.DATA;
            case "ephemeral" -> Resource.Mode.EPHEMERAL;
            default -> Resource.Mode.MANAGED;
        };
        return new Resource(mode, block.labels().getFirst(), block.labels().getLast());
    }

    private static ProviderReference impliedProvider(Resource address, SourceRange range) {
        int end = address.type().indexOf('_');
        String name = end < 0 ? address.type() : address.type().substring(0, end);
        return new ProviderReference(new ProviderName(name, Optional.empty()), Optional.empty(), range);
    }

    private static Lifecycle lifecycle(Arguments arguments) {
        boolean ignoresAll = arguments
                .expression("ignore_changes")
                .flatMap(Expressions::asKeyword)
                .equals(Optional.of("all"));
        return new Lifecycle(
                arguments.flag("create_before_destroy", false),
                arguments.flag("prevent_destroy", false),
                ignoresAll ? List.of() : ignoredChanges(arguments),
                ignoresAll,
                triggers(arguments),
                MetaArguments.conditions(arguments, "precondition"),
                MetaArguments.conditions(arguments, "postcondition"));
    }

    private static List<Expression.Traversal> ignoredChanges(Arguments arguments) {
        for (Expression element : arguments.list("ignore_changes")) {
            if (element.range().text().equals("\"*\"")) {
                arguments
                        .diagnostics()
                        .error(
                                element.range(),
                                "Invalid ignore_changes wildcard",
                                "To ignore every attribute, write ignore_changes = all.");
                return List.of();
            }
        }
        return arguments.traversals("ignore_changes");
    }

    private static List<Expression> triggers(Arguments arguments) {
        List<Expression> triggers = arguments.list("replace_triggered_by").stream()
                .map(Expressions::asNative)
                .toList();
        triggers.stream()
                .filter(trigger -> !isTrigger(trigger))
                .forEach(
                        trigger -> arguments
                                .diagnostics()
                                .error(
                                        trigger.range(),
                                        "Invalid replace_triggered_by expression",
                                        "Name a managed resource, one of its instances or an attribute. An index may be a constant, count.index or each.key."));
        return triggers;
    }

    private static boolean isTrigger(Expression expression) {
        return switch (expression) {
            case Expression.Traversal traversal ->
                !NOT_MANAGED.contains(traversal.root())
                        && !MetaArguments.secondName(traversal).isEmpty();
            case Expression.Access access -> isTrigger(access.source());
            case Expression.Index index ->
                isTrigger(index.collection())
                        && Expressions.traversals(index.key()).stream().allMatch(MetaArguments::isInstanceKey);
            default -> false;
        };
    }
}
