package dev.loam.engine.plan;

import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.graph.Dag;
import dev.loam.engine.value.Value;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What an apply follows. The planner has made every decision in it.
 *
 * @param steps empty if the plan changes nothing
 * @param settled the value of each instance that has no step of its own
 * @param createdFirst the steps whose objects are stored as create-before-destroy
 */
public record Schedule(
        Optional<Dag<ApplyStep>> steps, Map<ResourceInstance, Value> settled, Set<ApplyStep> createdFirst) {}
