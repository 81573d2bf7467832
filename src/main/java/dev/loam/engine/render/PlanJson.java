package dev.loam.engine.render;

import dev.loam.engine.plan.Plan;
import java.io.IOException;
import java.io.Writer;

/** A plan in the JSON that {@code tofu show -json} prints. */
public final class PlanJson {
    private PlanJson() {}

    /** @param revealHidden whether marked values are written, as tofu does, or nulled and flagged sensitive */
    public static void write(Plan plan, Writer out, boolean revealHidden) throws IOException {
        throw new UnsupportedOperationException();
    }
}
