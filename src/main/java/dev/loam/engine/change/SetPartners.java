package dev.loam.engine.change;

import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Finds, for each configured element of a set, a prior element that could have come from it. */
final class SetPartners {
    private final Schema schema;
    private final List<String> identifying = new ArrayList<>();
    private final Map<List<Value>, List<Value>> unused = new HashMap<>();

    SetPartners(Schema schema, Collection<Value> priors) {
        this.schema = schema;
        schema.attributes().forEach((name, attribute) -> {
            if (!attribute.is(Schema.Flag.COMPUTED) && attribute.nested().isEmpty()) {
                identifying.add(name);
            }
        });
        priors.forEach(prior ->
                unused.computeIfAbsent(identity(prior), _ -> new ArrayList<>()).add(prior));
    }

    /** The first that fits, which is then used up. */
    Optional<Value> take(Value config) {
        List<Value> candidates = unused.getOrDefault(identity(config), List.of());
        for (int position = 0; position < candidates.size(); position++) {
            if (fits(schema, candidates.get(position), config)) {
                return Optional.of(candidates.remove(position));
            }
        }
        return Optional.empty();
    }

    private List<Value> identity(Value element) {
        return identifying.stream()
                .map(name -> Parts.attribute(schema, element, name))
                .toList();
    }

    private static boolean fits(Schema schema, Value prior, Value config) {
        if (!(prior instanceof Mapping object)) {
            return true;
        }
        return !config.isNull()
                && object.entries().entrySet().stream()
                        .allMatch(member -> memberFits(
                                schema,
                                member.getKey(),
                                member.getValue(),
                                Parts.attribute(schema, config, member.getKey())));
    }

    private static boolean memberFits(Schema schema, String name, Value prior, Value config) {
        if (prior.equals(config)) {
            return true;
        }
        if (config.type() instanceof Type.SetType) {
            return false;
        }
        Optional<Schema.Nested> nested = schema.nested(name);
        if (nested.isEmpty()) {
            return config.isNull()
                    && Objects.requireNonNull(schema.attributes().get(name)).is(Schema.Flag.COMPUTED);
        }
        Schema inner = nested.get().schema();
        if (nested.get().isSingular()) {
            return fits(inner, prior, config);
        }
        List<Boolean> verdicts = new ArrayList<>();
        Values.forEachChild(
                prior,
                (step, element) -> verdicts.add(Parts.child(config, step)
                        .map(partner -> fits(inner, element, partner))
                        .orElse(false)));
        return !verdicts.contains(false);
    }
}
