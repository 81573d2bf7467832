package dev.loam.engine.plan;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Value;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One line of {@code named-types.txt}, which explains them. */
record NamedType(
        String template,
        Optional<String> unless,
        Optional<String> needs,
        Optional<String> lookup,
        Optional<String> arnService) {
    private static final Pattern ATTRIBUTE = Pattern.compile("\\{([^}]+)}");
    private static final String BOTH_NAMES = "[_v1]";
    private static final Map<String, List<NamedType>> TABLE = load();

    /**
     * @param own the last attribute in the id, which is the object's own name
     * @param hidden whether a person must not see it
     */
    record Name(NamedType type, String id, String own, boolean hidden) {}

    static Set<String> all() {
        return TABLE.keySet();
    }

    /** Empty if the type is not in the table, or the name is not known. */
    static Optional<Name> nameOf(ProviderSource source, ProviderSchema.ResourceType type, Value object) {
        if (!type.name().startsWith(source.type() + "_")) {
            return Optional.empty();
        }
        return TABLE.getOrDefault(type.name(), List.of()).stream()
                .filter(named -> named.attributes().stream().noneMatch(attribute -> isUnset(find(object, attribute))))
                .findFirst()
                .flatMap(named -> named.fill(object))
                .flatMap(name -> withRegion(name, type.schema(), object));
    }

    boolean checks(Value object) {
        return unless.map(attribute -> isUnset(find(object, attribute))).orElse(true);
    }

    boolean exists(Value read) {
        return !read.isNull()
                && needs.map(attribute -> !isUnset(find(read, attribute))).orElse(true);
    }

    List<String> attributes() {
        return ATTRIBUTE
                .matcher(template)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private Optional<Name> fill(Value object) {
        StringBuilder id = new StringBuilder();
        String own = "";
        boolean hidden = false;
        Matcher attribute = ATTRIBUTE.matcher(template);
        while (attribute.find()) {
            Value part = find(object, attribute.group(1));
            if (!(part.unmarked() instanceof StringValue(String text))) {
                return Optional.empty();
            }
            attribute.appendReplacement(id, Matcher.quoteReplacement(text));
            own = text;
            hidden |= part.isHidden();
        }
        return Optional.of(new Name(this, attribute.appendTail(id).toString(), own, hidden));
    }

    /** From version 6 of the aws provider, an object may name its own region, and so may its import id. */
    private static Optional<Name> withRegion(Name name, Schema schema, Value object) {
        Schema.Attribute attribute = schema.attributes().get("region");
        Value region = find(object, "region");
        if (attribute == null || !attribute.is(Schema.Flag.OPTIONAL) || isUnset(region)) {
            return Optional.of(name);
        }
        return region.unmarked() instanceof StringValue(String text)
                ? Optional.of(
                        new Name(name.type(), name.id() + "@" + text, name.own(), name.hidden() || region.isHidden()))
                : Optional.empty();
    }

    /** Steps into a block that may occur once as into an object. */
    static Value find(Value object, String path) {
        Value part = object;
        for (String step : path.split("\\.")) {
            if (part.unmarked() instanceof Sequence blocks && blocks.elements().size() == 1) {
                part = blocks.elements().getFirst().marked(part.marks());
            }
            if (part.isKnown()) {
                part = (part.unmarked() instanceof Mapping mapping
                                ? mapping.entries().getOrDefault(step, Value.NULL)
                                : Value.NULL)
                        .marked(part.marks());
            }
        }
        return part;
    }

    private static boolean isUnset(Value value) {
        return value.isNull()
                || value.unmarked().equals(Value.of(""))
                || value.unmarked().equals(Value.of(false));
    }

    private static Map<String, List<NamedType>> load() {
        Map<String, List<NamedType>> table = new TreeMap<>();
        try (InputStream resource = Objects.requireNonNull(NamedType.class.getResourceAsStream("named-types.txt"))) {
            for (String line : new String(resource.readAllBytes(), StandardCharsets.UTF_8).split("\n")) {
                if (!line.isBlank() && !line.startsWith("#")) {
                    List<String> words = List.of(line.strip().split(" +"));
                    NamedType named = new NamedType(
                            words.get(1),
                            option(words, "unless="),
                            option(words, "needs="),
                            option(words, "lookup="),
                            option(words, "arn="));
                    Stream.of("", "_v1")
                            .map(suffix -> words.getFirst().replace(BOTH_NAMES, suffix))
                            .distinct()
                            .forEach(type -> table.computeIfAbsent(type, _ -> new ArrayList<>())
                                    .add(named));
                }
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return Collections.unmodifiableMap(table);
    }

    private static Optional<String> option(List<String> words, String prefix) {
        return words.stream()
                .filter(word -> word.startsWith(prefix))
                .map(word -> word.substring(prefix.length()))
                .findFirst();
    }
}
