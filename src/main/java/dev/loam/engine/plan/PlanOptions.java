package dev.loam.engine.plan;

import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.address.Target;
import dev.loam.engine.value.Value;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * @param rounds put off what is not known yet, where tofu would fail or configure a provider with an unknown
 * @param preflight ask providers whether the names of new objects are taken
 * @param rememberedProviders the last good configurations, for objects whose provider instance is no longer declared
 * @param time what {@code plantimestamp} gives
 */
public record PlanOptions(
        Mode mode,
        List<Target> targets,
        List<Target> excludes,
        List<ResourceInstance> replace,
        boolean rounds,
        boolean preflight,
        Map<ProviderInstance, Value> rememberedProviders,
        Instant time) {
    public enum Mode {
        NORMAL,
        DESTROY,
        REFRESH_ONLY
    }

    /** The whole configuration, with tofu's semantics. */
    public static PlanOptions of(Mode mode) {
        return new PlanOptions(mode, List.of(), List.of(), List.of(), false, false, Map.of(), Instant.now());
    }
}
