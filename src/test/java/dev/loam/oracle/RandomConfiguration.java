package dev.loam.oracle;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A seeded module tree of {@code terraform_data} resources, and edits to it. References mostly point at earlier names, so that
 * most trees are valid; a few point forward and may close a cycle.
 */
final class RandomConfiguration {
    private static final List<String> MODULES = List.of("", "a/", "b/", "a/c/");
    private static final int SLOTS = 5;

    private enum Repeat {
        ONCE,
        COUNT,
        EACH
    }

    /** A resource, or a call of the module with that name. */
    private static final class Block {
        String name;
        boolean isCall;
        boolean present;
        Repeat repeat;
        int size;
        int version;
        int trigger;
        boolean createFirst;
        List<Link> links = new ArrayList<>();
    }

    private record Link(Block target, int style) {}

    private final Random random;
    private final Map<String, List<Block>> modules = new LinkedHashMap<>();

    RandomConfiguration(long seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        for (String module : MODULES) {
            List<Block> blocks = new ArrayList<>();
            IntStream.range(0, module.isEmpty() ? SLOTS : SLOTS - 2)
                    .forEach(slot -> blocks.add(block("r" + slot, false)));
            for (String call :
                    module.isEmpty() ? List.of("a", "b") : module.equals("a/") ? List.of("c") : List.<String>of()) {
                blocks.add(random.nextInt(blocks.size() + 1), block(call, true));
            }
            modules.put(module, blocks);
            blocks.forEach(block -> link(block, blocks));
        }
    }

    List<Step> steps(int count) {
        List<Step> steps = new ArrayList<>();
        for (int number = 1; number <= count; number++) {
            Map<String, String> files = new TreeMap<>();
            modules.forEach((module, blocks) -> files.put(module + "main.tf", render(module, blocks)));
            steps.add(Step.of("step " + number, files, number == 1 ? List.of() : options(number == count)));
            IntStream.range(0, 2 + random.nextInt(5)).forEach(_ -> edit());
        }
        return steps;
    }

    private List<String> options(boolean last) {
        List<String> options = new ArrayList<>(last && random.nextBoolean() ? List.of("-destroy") : List.of());
        Block block = pick(modules.get(""));
        switch (last ? random.nextInt(5) : 2 + random.nextInt(10)) {
            case 0 -> options.add("-target=" + address(block));
            case 1 -> options.add("-exclude=" + address(block));
            case 2 -> {
                if (options.isEmpty() && !block.isCall) {
                    options.add("-replace=" + address(block) + firstKey(block));
                }
            }
            default -> {}
        }
        return options;
    }

    private Block block(String name, boolean isCall) {
        Block block = new Block();
        block.name = name;
        block.isCall = isCall;
        block.present = random.nextInt(5) > 0;
        block.repeat = random.nextBoolean() ? Repeat.ONCE : pick(List.of(Repeat.values()));
        block.size = 1 + random.nextInt(2);
        block.createFirst = random.nextInt(6) == 0;
        return block;
    }

    private void link(Block block, List<Block> siblings) {
        block.links.clear();
        int position = siblings.indexOf(block);
        for (int at = 0; at < siblings.size(); at++) {
            if (at != position && random.nextInt(at < position ? 3 : 70) == 0) {
                block.links.add(new Link(siblings.get(at), random.nextInt(5)));
            }
        }
    }

    private void edit() {
        List<Block> siblings = modules.get(pick(MODULES));
        Block block = pick(siblings);
        switch (random.nextInt(9)) {
            case 0, 1 -> block.present = !block.present;
            case 2 -> block.size = random.nextInt(4);
            case 3 -> block.repeat = pick(List.of(Repeat.values()));
            case 4 -> block.version++;
            case 5, 6 -> block.trigger++;
            case 7 -> link(block, siblings);
            default -> block.createFirst = !block.createFirst;
        }
    }

    private String render(String module, List<Block> blocks) {
        StringBuilder text = new StringBuilder("variable \"given\" { default = 0 }\n");
        List<Block> present = blocks.stream().filter(block -> block.present).toList();
        present.forEach(block -> text.append(render(block)));
        String last = present.isEmpty() ? "0" : ids(present.getLast());
        return text.append(
                        module.isEmpty()
                                ? "output \"size\" { value = length([%s]) }\n"
                                : "output \"id\" { value = %s }\noutput \"plain\" { value = 1 }\n")
                .toString()
                .formatted(last);
    }

    private static String render(Block block) {
        List<String> values = new ArrayList<>(List.of("" + block.version));
        List<String> triggers = new ArrayList<>(List.of("" + block.trigger));
        List<String> explicit = new ArrayList<>();
        StringBuilder locals = new StringBuilder();
        for (Link link :
                block.links.stream().filter(link -> link.target().present).toList()) {
            Block target = link.target();
            switch (link.style()) {
                case 0 -> explicit.add(address(target));
                case 1 -> (block.isCall ? values : triggers).add(ids(target));
                case 2 ->
                    values.add("try(%s%s.%s, 0)"
                            .formatted(address(target), firstKey(target), target.isCall ? "plain" : "id"));
                case 3 -> {
                    locals.append("locals { %s_%s = %s }\n".formatted(block.name, target.name, ids(target)));
                    values.add("local.%s_%s".formatted(block.name, target.name));
                }
                default -> values.add(ids(target));
            }
        }
        if (block.name.equals("r0") || block.name.equals("c")) {
            values.add("var.given");
        }
        String repeat = switch (block.repeat) {
            case ONCE -> "";
            case COUNT -> "count = " + block.size;
            case EACH -> "for_each = toset([for n in range(%d) : \"k${n}\"])".formatted(block.size);
        };
        return locals
                + (block.isCall
                        ? "module \"%s\" {\n source = \"./%1$s\"\n %s\n given = %s\n depends_on = %s\n}\n"
                                .formatted(block.name, repeat, values, explicit)
                        : "resource \"terraform_data\" \"%s\" {\n %s\n input = %s\n triggers_replace = %s\n depends_on = %s\n lifecycle { create_before_destroy = %s }\n}\n"
                                .formatted(block.name, repeat, values, triggers, explicit, block.createFirst));
    }

    private static String ids(Block block) {
        return block.repeat == Repeat.ONCE
                ? address(block) + ".id"
                : "[for one in %s : one.id]".formatted(address(block));
    }

    private static String address(Block block) {
        return (block.isCall ? "module." : "terraform_data.") + block.name;
    }

    private static String firstKey(Block block) {
        return switch (block.repeat) {
            case ONCE -> "";
            case COUNT -> "[0]";
            case EACH -> "[\"k0\"]";
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
