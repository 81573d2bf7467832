package dev.loam.engine.render;

import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.plan.ResourceChange;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Resources and their dependencies as a diagram, coloured by what a plan does to them. */
public final class GraphText {
    private GraphText() {}

    /** @param dependencies for each block, those that it depends on, directly or not */
    public static String mermaid(Map<ResourceBlock, Set<ResourceBlock>> dependencies, List<ResourceChange> changes) {
        throw new UnsupportedOperationException();
    }

    public static String dot(Map<ResourceBlock, Set<ResourceBlock>> dependencies, List<ResourceChange> changes) {
        throw new UnsupportedOperationException();
    }
}
