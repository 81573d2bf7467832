package dev.loam.engine.render;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.plan.Action;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.value.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The comment lines above a resource in a plan: what happens to it, and why. */
final class ChangeHeading {
    private ChangeHeading() {}

    static List<String> planned(ResourceChange change) {
        List<String> lines = new ArrayList<>();
        boolean onlyMoves =
                change.action() == Action.NO_OP && change.movedFrom().isPresent();
        lines.add(onlyMoves ? moved(change) : change.address() + " " + outcome(change));
        if (change.address().deposed().isPresent()) {
            lines.add("(left over from a partially-failed replacement of this instance)");
        }
        reason(change).ifPresent(reason -> lines.add("(" + reason + ")"));
        if (!onlyMoves) {
            change.movedFrom().ifPresent(previous -> lines.add("(moved from " + previous + ")"));
        }
        change.importId()
                .filter(_ -> change.action() != Action.NO_OP || onlyMoves)
                .ifPresent(id -> {
                    lines.add("(imported from " + importId(id, change) + ")");
                    if (change.action().replaces()) {
                        lines.add("Warning: this will destroy the imported resource");
                    }
                });
        return lines;
    }

    static List<String> drifted(ResourceChange change) {
        return List.of(
                change.action() == Action.NO_OP && change.movedFrom().isPresent()
                        ? moved(change)
                        : change.address() + (change.action() == Action.DELETE ? " has been deleted" : " has changed"));
    }

    static String importId(String id, ResourceChange change) {
        return Secrecy.betrays(id, change) ? "(sensitive value)" : Text.quote(id);
    }

    private static String moved(ResourceChange change) {
        return change.movedFrom().orElseThrow() + " has moved to " + change.address();
    }

    private static String outcome(ResourceChange change) {
        return switch (change.action()) {
            case NO_OP -> "will be imported";
            case CREATE -> "will be created";
            case READ -> "will be read during apply";
            case UPDATE -> "will be updated in-place";
            case DELETE -> "will be destroyed";
            case FORGET -> "will be removed from the state but will not be destroyed";
            case DELETE_THEN_CREATE, CREATE_THEN_DELETE ->
                switch (change.reason()) {
                    case REPLACE_BECAUSE_TAINTED -> "is tainted, so it must be replaced";
                    case REPLACE_BY_REQUEST -> "will be replaced, as requested";
                    case REPLACE_BY_TRIGGERS -> "will be replaced due to changes in replace_triggered_by";
                    default -> "must be replaced";
                };
        };
    }

    private static Optional<String> reason(ResourceChange change) {
        ResourceInstance instance = change.instance();
        if (change.action() == Action.FORGET) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                switch (change.reason()) {
                    case NONE,
                            REPLACE_BECAUSE_TAINTED,
                            REPLACE_BECAUSE_CANNOT_UPDATE,
                            REPLACE_BY_REQUEST,
                            REPLACE_BY_TRIGGERS -> null;
                    case DELETE_BECAUSE_NO_RESOURCE_CONFIG ->
                        "because " + instance.resource() + " is not in configuration";
                    case DELETE_BECAUSE_NO_MODULE -> "because " + instance.module() + " is not in configuration";
                    case DELETE_BECAUSE_NO_MOVE_TARGET ->
                        "because " + change.movedFrom().orElse(instance) + " was moved to " + instance
                                + ", which is not in configuration";
                    case DELETE_BECAUSE_WRONG_REPETITION ->
                        switch (instance.key()) {
                            case InstanceKey.None _ -> "because resource uses count or for_each";
                            case InstanceKey.Index _ -> "because resource does not use count";
                            case InstanceKey.Name _ -> "because resource does not use for_each";
                        };
                    case DELETE_BECAUSE_COUNT_INDEX ->
                        "because index " + instance.key().suffix() + " is out of range for count";
                    case DELETE_BECAUSE_EACH_KEY ->
                        "because key " + instance.key().suffix() + " is not in for_each map";
                    case DELETE_BECAUSE_ENABLED_FALSE -> "because enabled is false";
                    case READ_BECAUSE_CONFIG_UNKNOWN -> "config refers to values not yet known";
                    case READ_BECAUSE_DEPENDENCY_PENDING -> "depends on a resource or a module with changes pending";
                    case READ_BECAUSE_CHECK_NESTED -> "config will be reloaded to verify a check block";
                });
    }
}
