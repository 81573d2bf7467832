package dev.loam.operator.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.render.PlanJson;
import dev.loam.engine.render.PlanText;
import dev.loam.kube.Documents;
import dev.loam.kube.HeldPlan;
import dev.loam.operator.policy.Footprint;
import dev.loam.operator.report.Outcome;
import dev.loam.operator.report.Redactor;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Stores a plan for people to read while it waits. An approved plan is never read back: it is planned again, and the ids compared. */
record Holding(RunContext context, StateSession session, Workbench bench) {
    Outcome hold(Plan plan, Outcome.Held held, String inputs) {
        Memory memory = session.memory();
        String id = held.plan().id();
        if (memory.held == null || !memory.held.id().equals(id)) {
            if (session.lock("plan").isEmpty()) {
                return new Outcome.Interrupted();
            }
            context.redactor.hide(plan.refreshed());
            session.store().documents().write(HeldPlan.DOCUMENT, Documents.write(render(plan, id)));
        }
        boolean onlyDrift = held.drift() == Outcome.Drift.REPORTED || held.drift() == Outcome.Drift.BLOCKING;
        memory.held = new Memory.Held(id, inputs, plan.options().time().toString(), onlyDrift);
        Footprint changes = Footprint.of(plan);
        memory.reportedDrift = switch (held.drift()) {
            case NONE -> Footprint.NONE;
            case REPORTED, BLOCKING -> changes;
            case WITH_NEW_INPUTS -> changes.overlap(memory.reportedDrift).plus(Footprint.ofUndoneDrift(plan));
        };
        if (memory.lastInputs.isEmpty() && session.stored().exists()) {
            new DestroyKit(context, session).keep(bench.materials());
        }
        return held;
    }

    void clear() {
        if (session.memory().held != null) {
            session.store().documents().write(HeldPlan.DOCUMENT, new byte[0]);
        }
        session.memory().dropHeld();
    }

    private HeldPlan render(Plan plan, String id) {
        StringWriter json = new StringWriter();
        try {
            PlanJson.write(plan, json, false);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        Redactor redactor = context.redactor;
        ObjectNode tree = Documents.read(json.toString().getBytes(StandardCharsets.UTF_8), ObjectNode.class);
        return new HeldPlan(
                id,
                redactor.text(PlanText.render(plan, false)),
                redactor.json(tree).toString(),
                HeldPlan.Graph.of(bench.run().resourceGraph(), plan.changes()));
    }
}
