package dev.loam.engine.render;

import dev.loam.engine.plan.Plan;

/** A plan as a person reads it. Hidden values never show. */
public final class PlanText {
    private PlanText() {}

    public static String render(Plan plan, boolean colour) {
        throw new UnsupportedOperationException();
    }
}
