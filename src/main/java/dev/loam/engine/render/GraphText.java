package dev.loam.engine.render;

import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.plan.Action;
import dev.loam.engine.plan.ResourceChange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Resources and their dependencies as a diagram, coloured by what a plan does to them. An arrow points at a dependency. */
public final class GraphText {
    /** From the mildest to the gravest. A block takes the colour of its gravest instance. */
    private enum Effect {
        UNCHANGED("#f6f8fa"),
        READ("#cdeefb"),
        CREATE("#c9f2d0"),
        UPDATE("#fdf0b5"),
        FORGET("#ddd4f5"),
        REPLACE("#fdd3a5"),
        DESTROY("#fbc6c6");

        private final String colour;

        Effect(String colour) {
            this.colour = colour;
        }

        static Effect of(Action action) {
            return switch (action) {
                case NO_OP -> UNCHANGED;
                case READ -> READ;
                case CREATE -> CREATE;
                case UPDATE -> UPDATE;
                case FORGET -> FORGET;
                case DELETE_THEN_CREATE, CREATE_THEN_DELETE -> REPLACE;
                case DELETE -> DESTROY;
            };
        }

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param lines the name, and the counts of its actions if it has any */
    private record Node(String id, List<String> lines, Effect effect, List<String> targets) {}

    private GraphText() {}

    /** @param dependencies each block with those that it depends on */
    public static String mermaid(Map<ResourceBlock, Set<ResourceBlock>> dependencies, List<ResourceChange> changes) {
        List<Node> nodes = nodes(dependencies, changes);
        StringBuilder out = new StringBuilder("flowchart RL\n");
        for (Node node : nodes) {
            String label = node.lines().stream().map(GraphText::escapeMermaid).collect(Collectors.joining("<br>"));
            out.append("  ")
                    .append(node.id())
                    .append("[\"")
                    .append(label)
                    .append("\"]:::")
                    .append(node.effect().word())
                    .append('\n');
        }
        nodes.forEach(node -> node.targets()
                .forEach(target -> out.append("  ")
                        .append(node.id())
                        .append(" --> ")
                        .append(target)
                        .append('\n')));
        nodes.stream()
                .map(Node::effect)
                .distinct()
                .sorted()
                .forEach(effect -> out.append("  classDef ")
                        .append(effect.word())
                        .append(" fill:")
                        .append(effect.colour)
                        .append(",stroke:#57606a,color:#1f2328\n"));
        return out.toString();
    }

    public static String dot(Map<ResourceBlock, Set<ResourceBlock>> dependencies, List<ResourceChange> changes) {
        List<Node> nodes = nodes(dependencies, changes);
        StringBuilder out =
                new StringBuilder("digraph resources {\n  rankdir=RL;\n  node [shape=box, style=filled];\n");
        for (Node node : nodes) {
            String label = node.lines().stream()
                    .map(line ->
                            line.replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;"))
                    .collect(Collectors.joining("\\n"));
            out.append("  ")
                    .append(node.id())
                    .append(" [label=\"")
                    .append(label)
                    .append("\", fillcolor=\"")
                    .append(node.effect().colour)
                    .append("\"];\n");
        }
        nodes.forEach(node -> node.targets()
                .forEach(target -> out.append("  ")
                        .append(node.id())
                        .append(" -> ")
                        .append(target)
                        .append(";\n")));
        return out.append("}\n").toString();
    }

    private static List<Node> nodes(Map<ResourceBlock, Set<ResourceBlock>> dependencies, List<ResourceChange> changes) {
        SortedMap<ResourceBlock, SortedMap<Effect, Integer>> counts =
                new TreeMap<>(Comparator.comparing(ResourceBlock::toString));
        dependencies.forEach((block, targets) -> Stream.concat(Stream.of(block), targets.stream())
                .forEach(each -> counts.putIfAbsent(each, new TreeMap<>())));
        for (ResourceChange change : changes) {
            SortedMap<Effect, Integer> effects =
                    counts.computeIfAbsent(change.instance().block(), _ -> new TreeMap<>());
            if (change.action() != Action.NO_OP) {
                effects.merge(Effect.of(change.action()), 1, Integer::sum);
            }
        }
        Map<ResourceBlock, String> ids = new HashMap<>();
        counts.keySet().forEach(block -> ids.put(block, "n" + ids.size()));
        List<Node> nodes = new ArrayList<>();
        counts.forEach((block, effects) -> {
            String name = DiagnosticText.harmless(block.toString());
            String summary = effects.entrySet().stream()
                    .map(count -> count.getValue() + " to " + count.getKey().word())
                    .collect(Collectors.joining(", "));
            nodes.add(new Node(
                    Objects.requireNonNull(ids.get(block)),
                    effects.isEmpty() ? List.of(name) : List.of(name, summary),
                    effects.isEmpty() ? Effect.UNCHANGED : effects.lastKey(),
                    dependencies.getOrDefault(block, Set.of()).stream()
                            .map(target -> Objects.requireNonNull(ids.get(target)))
                            .sorted()
                            .toList()));
        });
        return nodes;
    }

    private static String escapeMermaid(String text) {
        return text.codePoints()
                .mapToObj(point -> Character.isLetterOrDigit(point) || " .,_-".indexOf(point) >= 0
                        ? Character.toString(point)
                        : "#" + point + ";")
                .collect(Collectors.joining());
    }
}
