package dev.loam.engine.render;

import dev.loam.engine.address.Resource;
import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.plan.Action;
import dev.loam.engine.plan.NameCheck;
import dev.loam.engine.plan.OutputChange;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A plan as a person reads it. Hidden values never show. */
public final class PlanText {
    private final Plan plan;
    private final Palette palette;
    private final StringBuilder out = new StringBuilder();
    private final DiffText diffs;

    private PlanText(Plan plan, Palette palette) {
        this.plan = plan;
        this.palette = palette;
        this.diffs = new DiffText(out, palette);
    }

    public static String render(Plan plan, boolean colour) {
        PlanText text = new PlanText(plan, colour ? Palette.COLOURED : Palette.PLAIN);
        if (plan.options().mode() == PlanOptions.Mode.REFRESH_ONLY) {
            text.drift();
        } else {
            text.actions();
        }
        text.outputs();
        text.takenNames();
        text.deferred();
        if (text.out.isEmpty()) {
            text.noChanges();
        }
        return text.out.toString();
    }

    private StringBuilder paragraph() {
        return out.append(out.isEmpty() ? "" : "\n");
    }

    private void noChanges() {
        out.append(palette.bold(palette.green("No changes.")))
                .append(
                        switch (plan.options().mode()) {
                            case NORMAL -> " Your infrastructure matches the configuration.\n";
                            case DESTROY -> " No objects need to be destroyed.\n";
                            case REFRESH_ONLY -> " Your infrastructure still matches the state.\n";
                        });
    }

    private void drift() {
        List<ResourceChange> changes = plan.drift();
        if (changes.isEmpty()) {
            return;
        }
        paragraph().append("These objects have changed outside of Loam:\n");
        changes.forEach(change -> resource(change, ChangeHeading.drifted(change)));
        paragraph()
                .append(
                        "This is a refresh-only plan: applying it records these values in the state, and changes no remote object.\n");
    }

    private void actions() {
        List<ResourceChange> changes =
                plan.changes().stream().filter(ResourceChange::isVisible).toList();
        if (changes.isEmpty()) {
            return;
        }
        Set<Action> used = changes.stream().map(ResourceChange::action).collect(Collectors.toCollection(TreeSet::new));
        used.remove(Action.NO_OP);
        if (!used.isEmpty()) {
            paragraph().append("Resource actions are indicated with the following symbols:\n");
            used.forEach(action ->
                    out.append(palette.symbol(action)).append(meaning(action)).append('\n'));
        }
        paragraph().append("Loam will perform the following actions:\n");
        changes.forEach(change -> resource(change, ChangeHeading.planned(change)));
        long imports = count(change -> change.importId().isPresent());
        long forgets = count(change -> change.action() == Action.FORGET);
        paragraph()
                .append(palette.bold("Plan:"))
                .append(' ')
                .append(imports > 0 ? imports + " to import, " : "")
                .append(count(change -> change.action().creates()))
                .append(" to add, ")
                .append(count(change -> change.action() == Action.UPDATE))
                .append(" to change, ")
                .append(count(change -> change.action().deletes()))
                .append(" to destroy")
                .append(forgets > 0 ? ", " + forgets + " to forget.\n" : ".\n");
    }

    private long count(Predicate<ResourceChange> condition) {
        return plan.changes().stream()
                .filter(change -> change.instance().resource().isManaged())
                .filter(condition)
                .count();
    }

    private static String meaning(Action action) {
        return switch (action) {
            case NO_OP -> "no change";
            case CREATE -> "create";
            case READ -> "read (data resources)";
            case UPDATE -> "update in-place (current -> planned)";
            case DELETE_THEN_CREATE -> "destroy and then create replacement";
            case CREATE_THEN_DELETE -> "create replacement and then destroy";
            case DELETE -> "destroy";
            case FORGET -> "forget";
        };
    }

    private void resource(ResourceChange change, List<String> heading) {
        paragraph();
        for (String line : heading) {
            String text = "  # " + DiagnosticText.harmless(line);
            out.append(line.startsWith("(") ? text : palette.bold(text)).append('\n');
        }
        Resource resource = change.instance().resource();
        out.append(palette.symbol(change.action()))
                .append(
                        resource.isManaged()
                                ? "resource"
                                : resource.mode().name().toLowerCase(Locale.ROOT))
                .append(' ')
                .append(Text.quote(resource.type()))
                .append(' ')
                .append(Text.quote(resource.name()))
                .append(' ');
        boolean forgets = change.action() == Action.FORGET;
        Value after = forgets ? Secrecy.before(change) : Secrecy.after(change);
        Sides sides = new Sides(
                        Secrecy.alsoHiding(Secrecy.before(change), after),
                        after,
                        change.replacePaths().stream().map(ValuePath::steps).toList())
                .withoutNulls();
        if (sides.isAbsent()) {
            out.append("{}");
        } else {
            diffs.blockBody(
                    BlockDiffs.compare(change.type().schema(), sides),
                    new DiffText.Place(0, true, forgets || change.importId().isPresent()));
        }
        out.append('\n');
    }

    private void outputs() {
        List<OutputChange> changes = plan.outputs().stream()
                .filter(output -> output.action() != Action.NO_OP)
                .toList();
        if (changes.isEmpty()) {
            return;
        }
        paragraph().append("Changes to Outputs:\n");
        int width = plan.outputs().stream()
                .mapToInt(output -> output.name().length())
                .max()
                .orElse(0);
        for (OutputChange output : changes) {
            Sides sides = new Sides(
                    output.action() == Action.CREATE ? null : Secrecy.alsoHiding(output.before(), output.after()),
                    output.action() == Action.DELETE ? null : output.after(),
                    List.of());
            Diff diff = ValueDiffs.UNTYPED.compare(sides.withoutNulls().isAbsent() ? sides : sides.withoutNulls());
            out.append(palette.symbol(diff.changes() ? diff.action() : output.action()))
                    .append(DiagnosticText.harmless(output.name()))
                    .repeat(' ', width - output.name().length())
                    .append(" = ");
            diffs.value(diff, new DiffText.Place(0, true, false));
            out.append('\n');
        }
    }

    private void takenNames() {
        for (ResourceChange change : plan.changes()) {
            if (change.action() == Action.CREATE
                    && plan.nameChecks().get(change.instance()) instanceof NameCheck.Taken(String id)) {
                paragraph()
                        .append(palette.yellow("Name taken:"))
                        .append(" an object with the name of ")
                        .append(change.instance())
                        .append(" already exists.\n")
                        .append("Choose another name, or adopt that object with this block in the root module:\n\n")
                        .append("  import {\n    to = ")
                        .append(change.instance())
                        .append("\n    id = ")
                        .append(ChangeHeading.importId(id, change))
                        .append("\n  }\n");
            }
        }
    }

    private void deferred() {
        if (!plan.deferred().isEmpty()) {
            paragraph()
                    .append(palette.yellow("Deferred"))
                    .append(" to a later round, which is planned once this one is applied:\n");
            plan.deferred()
                    .forEach(reason -> out.append("  - ")
                            .append(DiagnosticText.harmless(reason.toString().replace('\n', ' ')))
                            .append('\n'));
        }
    }
}
