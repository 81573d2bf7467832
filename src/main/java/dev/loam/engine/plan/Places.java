package dev.loam.engine.plan;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.address.Target;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Where each stored instance is while {@code moved} blocks are followed. Instances are filed under the ends of the blocks that
 * could name them, so that a block need not look at all.
 */
final class Places {
    /** One end of a block, as its module writes it. */
    private record End(ModulePath module, Target target, boolean anyKey) {}

    /** Every instance, by its present address, with the address under which it was stored. */
    private final Map<ResourceInstance, ResourceInstance> origins = new HashMap<>();

    private final Map<End, Set<ResourceInstance>> filed = new HashMap<>();

    Places(List<Move> moves, Collection<ObjectAddress> stored) {
        for (Move move : moves) {
            filed.put(end(move, move.block().from()), new HashSet<>());
            filed.put(end(move, move.block().to()), new HashSet<>());
        }
        stored.forEach(address -> put(address.instance(), address.instance()));
    }

    Map<ResourceInstance, ResourceInstance> origins() {
        return Collections.unmodifiableMap(origins);
    }

    /** The instances at one end of a block. */
    List<ResourceInstance> at(Move move, Target target) {
        return List.copyOf(Objects.requireNonNull(filed.get(end(move, target))));
    }

    void move(ResourceInstance from, ResourceInstance to) {
        file(from, Set::remove);
        put(to, Objects.requireNonNull(origins.remove(from)));
    }

    private void put(ResourceInstance place, ResourceInstance origin) {
        origins.put(place, origin);
        file(place, Set::add);
    }

    private void file(ResourceInstance place, BiConsumer<Set<ResourceInstance>, ResourceInstance> change) {
        if (!filed.isEmpty()) {
            ends(place).stream().map(filed::get).filter(Objects::nonNull).forEach(shelf -> change.accept(shelf, place));
        }
    }

    private static End end(Move move, Target target) {
        return new End(move.module(), target, move.movesAllInstances());
    }

    /** Every way in which a module on its path can name the instance, or a module instance that holds it. */
    private static List<End> ends(ResourceInstance place) {
        List<ModuleInstance.Step> steps = place.module().steps();
        Optional<Resource> resource = Optional.of(place.resource());
        List<End> ends = new ArrayList<>();
        for (int base = 0; base <= steps.size(); base++) {
            ModulePath module = new ModuleInstance(steps.subList(0, base)).path();
            ModuleInstance below = new ModuleInstance(steps.subList(base, steps.size()));
            ends.add(new End(module, new Target(below, resource, place.key()), false));
            ends.add(new End(module, new Target(below, resource, InstanceKey.NONE), true));
            for (int last = base; last < steps.size(); last++) {
                ModuleInstance caller = new ModuleInstance(steps.subList(base, last));
                ModuleInstance.Step step = steps.get(last);
                ends.add(new End(
                        module,
                        new Target(caller.child(step.call(), step.key()), Optional.empty(), InstanceKey.NONE),
                        false));
                ends.add(new End(
                        module,
                        new Target(caller.child(step.call(), InstanceKey.NONE), Optional.empty(), InstanceKey.NONE),
                        true));
            }
        }
        return ends;
    }
}
