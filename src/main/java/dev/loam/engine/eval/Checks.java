package dev.loam.engine.eval;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.analysis.BlockGraph;
import dev.loam.engine.analysis.Vertex;
import dev.loam.engine.config.Lifecycle;
import dev.loam.engine.config.ModuleTree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Gathers the outcome of every condition in one walk. */
public final class Checks {
    private record Subject(ModuleInstance module, InstanceKey key) {}

    /** The conditions of one object. It is unknown until each has passed, or one has not. */
    static final class Tally {
        private final List<String> messages = new ArrayList<>();
        private int open;
        private CheckResult.Status worst = CheckResult.Status.PASS;

        private Tally(int conditions) {
            open = conditions;
        }

        synchronized void note(CheckResult.Status status, Optional<String> message) {
            open--;
            worst = status.compareTo(worst) > 0 ? status : worst;
            message.ifPresent(messages::add);
        }

        synchronized CheckResult.Status status() {
            return open > 0 && worst == CheckResult.Status.PASS ? CheckResult.Status.UNKNOWN : worst;
        }

        synchronized List<String> messages() {
            return List.copyOf(messages);
        }
    }

    private final BlockGraph graph;
    private final Map<Vertex, Map<Subject, Tally>> reached = new ConcurrentHashMap<>();

    Checks(BlockGraph graph) {
        this.graph = graph;
    }

    /** The walk has come to this block, which may turn out to have no instances. */
    void reach(Vertex block) {
        if (conditionsOf(block) > 0) {
            tallies(block);
        }
    }

    Tally of(Vertex block, ModuleInstance module, InstanceKey key) {
        return tallies(block).computeIfAbsent(new Subject(module, key), _ -> new Tally(conditionsOf(block)));
    }

    /** For every block that has conditions, by address. */
    public List<CheckResult> results() {
        return graph.order().vertices().stream()
                .filter(block -> conditionsOf(block) > 0)
                .sorted(Comparator.comparing(Vertex::describe))
                .map(block -> new CheckResult(block, reached.containsKey(block), objects(block)))
                .toList();
    }

    private List<CheckResult.Checked> objects(Vertex block) {
        String name = block.describe().substring(block.module().prefix().length());
        return reached.getOrDefault(block, Map.of()).entrySet().stream()
                .sorted(Map.Entry.comparingByKey(
                        Comparator.comparing(Subject::module).thenComparing(Subject::key)))
                .map(entry -> {
                    ModuleInstance module = entry.getKey().module();
                    InstanceKey key = entry.getKey().key();
                    return new CheckResult.Checked(
                            (module.isRoot() ? "" : module + ".") + name + key.suffix(),
                            module,
                            key,
                            entry.getValue().status(),
                            entry.getValue().messages());
                })
                .toList();
    }

    private Map<Subject, Tally> tallies(Vertex block) {
        return reached.computeIfAbsent(block, _ -> new ConcurrentHashMap<>());
    }

    private int conditionsOf(Vertex block) {
        ModuleTree tree = graph.tree();
        return switch (block) {
            case Vertex.OfVariable(ModulePath path, String name) ->
                ModuleValues.filled(tree.module(path).variables(), name)
                        .validations()
                        .size();
            case Vertex.OfOutput(ModulePath path, String name) ->
                ModuleValues.filled(tree.module(path).outputs(), name)
                        .preconditions()
                        .size();
            case Vertex.OfCheck(ModulePath path, String name) ->
                ModuleValues.filled(tree.module(path).checks(), name)
                        .assertions()
                        .size();
            case Vertex.OfResource(ResourceBlock resource) -> {
                Lifecycle lifecycle = graph.resource(resource).lifecycle();
                yield lifecycle.preconditions().size()
                        + lifecycle.postconditions().size();
            }
            case Vertex.OfLocal _, Vertex.OfProvider _, Vertex.ModuleEntry _, Vertex.ModuleExit _ -> 0;
        };
    }
}
