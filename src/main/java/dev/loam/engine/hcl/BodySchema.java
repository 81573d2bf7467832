package dev.loam.engine.hcl;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** @param blocks each block type with the names of its labels */
public record BodySchema(Set<String> attributes, Set<String> required, Map<String, List<String>> blocks) {
    public static BodySchema of(String... optionalAttributes) {
        return new BodySchema(Set.of(optionalAttributes), Set.of(), Map.of());
    }

    public BodySchema requiring(String... names) {
        return new BodySchema(with(attributes, names), with(required, names), blocks);
    }

    public BodySchema block(String type, String... labels) {
        Map<String, List<String>> more = new HashMap<>(blocks);
        more.put(type, List.of(labels));
        return new BodySchema(attributes, required, Map.copyOf(more));
    }

    private static Set<String> with(Set<String> names, String... added) {
        return Stream.concat(names.stream(), Stream.of(added)).collect(Collectors.toUnmodifiableSet());
    }
}
