package dev.loam.operator.run;

import dev.loam.engine.address.Addresses;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.state.State;
import dev.loam.engine.state.StoredObject;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueJson;
import dev.loam.operator.report.MarkedText;
import dev.loam.operator.report.Redactor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each provider instance was given in its last good run: to destroy through it once it is gone, and to see that it points elsewhere. */
final class ProviderMemory {
    /**
     * @param fingerprint of all that the instance was given
     * @param configuration null if it had an ephemeral value, which is never stored
     * @param hidden the marked text in the configuration
     */
    record Entry(String fingerprint, @Nullable String configuration, List<String> hidden) {}

    private final Memory memory;
    private final String surroundings;

    /** @param surroundings a digest of the environment, files and identity that every provider gets */
    ProviderMemory(Memory memory, String surroundings) {
        this.memory = memory;
        this.surroundings = surroundings;
    }

    Map<ProviderInstance, Value> recall(Redactor redactor) {
        Map<ProviderInstance, Value> configurations = new HashMap<>();
        memory.providers.forEach((address, entry) -> {
            entry.hidden().forEach(redactor::hide);
            if (entry.configuration() != null) {
                configurations.put(
                        Addresses.providerInstance(address), ValueJson.decode(entry.configuration(), Type.DYNAMIC));
            }
        });
        return configurations;
    }

    boolean isAsLastTime(ProviderInstance instance, Plan plan) {
        Entry last = memory.providers.get(instance.toString());
        Value configuration = plan.providerConfigurations().get(instance);
        return last != null && configuration != null && last.fingerprint().equals(fingerprint(configuration));
    }

    /** An instance whose objects the plan left unread, as targets do, has not shown that it still finds them. */
    void remember(Plan plan, Map<ProviderInstance, Value> configurations) {
        Set<ProviderInstance> unproven = named(plan.refreshed());
        plan.changes().forEach(change -> unproven.remove(change.provider()));
        configurations.forEach((instance, configuration) -> {
            if (!unproven.contains(instance)
                    && configuration.isWhollyKnown()
                    && !instance.source().equals(ProviderSource.BUILT_IN)) {
                memory.providers.merge(instance.toString(), entry(configuration), ProviderMemory::later);
            }
        });
    }

    /** Forgets the instances that have neither a configuration nor an object any more. */
    void prune(Set<ProviderInstance> configured, State state) {
        memory.providers
                .keySet()
                .retainAll(Stream.concat(configured.stream(), named(state).stream())
                        .map(ProviderInstance::toString)
                        .collect(Collectors.toSet()));
    }

    /** A recalled configuration comes back without its marks. */
    private static Entry later(Entry last, Entry now) {
        return now.hidden().isEmpty() && Objects.equals(last.configuration(), now.configuration())
                ? new Entry(now.fingerprint(), now.configuration(), last.hidden())
                : now;
    }

    private Entry entry(Value configuration) {
        return configuration.deepMarks().contains(Mark.EPHEMERAL)
                ? new Entry(fingerprint(configuration), null, List.of())
                : new Entry(
                        fingerprint(configuration),
                        ValueJson.encode(Marks.strip(configuration), Type.DYNAMIC),
                        MarkedText.of(configuration));
    }

    /** A new version of a provider adds arguments, which are null and change nothing. */
    private String fingerprint(Value configuration) {
        Value given = configuration.unmarked() instanceof Mapping mapping
                ? Value.object(mapping.entries().entrySet().stream()
                        .filter(entry -> !entry.getValue().isNull())
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)))
                : configuration;
        return memory.digest().add(surroundings).add(given).finish();
    }

    private static Set<ProviderInstance> named(State state) {
        return state.objects().values().stream()
                .map(StoredObject::provider)
                .collect(Collectors.toCollection(HashSet::new));
    }
}
