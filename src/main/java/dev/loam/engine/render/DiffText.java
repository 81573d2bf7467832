package dev.loam.engine.render;

import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.hcl.Hcl;
import dev.loam.engine.plan.Action;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.UnaryOperator;

/** Lays a {@link Diff} out. Each method goes on where the line has got to, and leaves its last line open. */
final class DiffText {
    /** Shown even when unchanged, because they tell which object this is. */
    private static final Set<String> IDENTIFYING = Set.of("id", "name", "tags");

    /**
     * @param saysNull whether a removed value ends in "-> null"
     * @param showsAll whether unchanged members are shown rather than counted
     */
    record Place(int depth, boolean saysNull, boolean showsAll) {
        Place inner(boolean innerSaysNull, boolean alsoShowsAll) {
            return new Place(depth + 1, innerSaysNull, showsAll || alsoShowsAll);
        }

        Place withoutNull() {
            return new Place(depth, false, showsAll);
        }
    }

    private final StringBuilder out;
    private final Palette palette;

    DiffText(StringBuilder out, Palette palette) {
        this.out = out;
        this.palette = palette;
    }

    void value(Diff diff, Place place) {
        String forces = diff.forcesReplacement() ? palette.red(" # forces replacement") : "";
        String gone = diff.action() == Action.DELETE && place.saysNull() ? palette.grey(" -> null") : "";
        switch (diff.shape()) {
            case Diff.Literal(String text) -> out.append(text).append(gone).append(forces);
            case Diff.Hidden _ -> out.append("(sensitive value)").append(gone).append(forces);
            case Diff.Unknown(Optional<Diff> before) -> {
                before.ifPresent(old -> replaced(old, place));
                out.append("(known after apply)").append(forces);
            }
            case Diff.Retyped(Diff before, Diff after) -> {
                replaced(before, place);
                value(diff.forcesReplacement() ? after.forcing() : after, place);
            }
            case Diff.Lines(List<Diff.Line> lines) -> {
                out.append("<<-EOT").append(forces);
                lines.forEach(
                        line -> line(place.depth() + 1, line.action()).append(DiagnosticText.harmless(line.text())));
                close(place, "EOT" + gone);
            }
            case Diff.Json(Diff document) -> json(diff, document, place, forces, gone);
            case Diff.Entries entries
            when entries.members().isEmpty() -> out.append("{}").append(gone).append(forces);
            case Diff.Entries entries -> {
                out.append('{').append(forces);
                boolean membersSayNull = entries.style() == Diff.Style.NESTED_ATTRIBUTES
                        || (entries.style() == Diff.Style.MAP && diff.action() != Action.DELETE);
                members(entries.members(), entries.style() == Diff.Style.MAP, membersSayNull, place);
                close(place, "}" + gone);
            }
            case Diff.Elements elements
            when elements.members().isEmpty() -> out.append("[]").append(gone).append(forces);
            case Diff.Elements elements -> {
                boolean blamesMembers = diff.forcesReplacement()
                        && !elements.ordered()
                        && diff.action() == Action.UPDATE
                        && elements.members().stream()
                                .anyMatch(member -> member.shape() instanceof Diff.Entries entries
                                        && entries.style() == Diff.Style.NESTED_ATTRIBUTES);
                out.append('[').append(blamesMembers ? "" : forces);
                elements(elements, place, blamesMembers ? Diff::forcing : UnaryOperator.identity());
                close(place, "]" + gone);
            }
            case Diff.Block block
            when block.attributes().isEmpty() && block.blocks().isEmpty() ->
                out.append("{}").append(forces);
            case Diff.Block block -> {
                out.append('{').append(forces);
                members(block.attributes(), false, true, place);
                nestedBlocks(block, place);
                close(place, "}");
            }
        }
    }

    private void replaced(Diff old, Place place) {
        value(old, place.withoutNull());
        out.append(" -> ");
    }

    private void json(Diff diff, Diff document, Place place, String forces, String gone) {
        boolean whitespace = diff.action() == Action.UPDATE && !document.changes();
        String note = !whitespace
                ? forces
                : diff.forcesReplacement()
                        ? palette.red(" # whitespace changes force replacement")
                        : " # whitespace changes";
        StringBuilder inner = new StringBuilder();
        new DiffText(inner, palette).value(document, place.inner(false, !document.changes()));
        if (inner.indexOf("\n") < 0) {
            out.append("jsonencode(").append(inner).append(')').append(gone).append(note);
            return;
        }
        out.append("jsonencode(").append(note);
        line(place.depth() + 1, document.action() == Action.UPDATE ? Action.UPDATE : Action.NO_OP)
                .append(inner);
        close(place, ")" + gone);
    }

    private void members(SortedMap<String, Diff> members, boolean map, boolean membersSayNull, Place place) {
        UnaryOperator<String> label = key -> map || !Hcl.isIdentifier(key) ? StringDiffs.quote(key) : key;
        int width = members.keySet().stream()
                .map(label)
                .mapToInt(String::length)
                .max()
                .orElse(0);
        int unchanged = 0;
        for (Map.Entry<String, Diff> member : members.entrySet()) {
            Diff diff = member.getValue();
            boolean identifying = !map && IDENTIFYING.contains(member.getKey());
            if (!diff.changes() && !identifying && !place.showsAll()) {
                unchanged++;
                continue;
            }
            warnOfSensitivity(diff, place, "attribute value");
            String name = label.apply(member.getKey());
            line(place.depth() + 1, diff.action())
                    .append(name)
                    .repeat(' ', width - name.length())
                    .append(" = ");
            value(diff, place.inner(membersSayNull, identifying));
        }
        count(unchanged, map ? "element" : "attribute", place);
    }

    private void elements(Diff.Elements elements, Place place, UnaryOperator<Diff> ofChanged) {
        List<Diff> members = elements.members();
        int unchanged = 0;
        for (int at = 0; at < members.size(); at++) {
            Diff diff = members.get(at);
            boolean context = elements.showsContext()
                    && ((at > 0 && members.get(at - 1).changes())
                            || (at + 1 < members.size() && members.get(at + 1).changes()));
            if (!diff.changes() && !context && !place.showsAll()) {
                unchanged++;
                continue;
            }
            if (elements.showsContext()) {
                count(unchanged, "element", place);
                unchanged = 0;
            }
            warnOfSensitivity(diff, place, "attribute value");
            line(place.depth() + 1, diff.action());
            value(diff.changes() ? ofChanged.apply(diff) : diff, place.inner(false, !diff.changes()));
            out.append(',');
        }
        count(unchanged, "element", place);
    }

    private void nestedBlocks(Diff.Block block, Place place) {
        int unchanged = 0;
        String previous = block.attributes().isEmpty() ? null : "";
        for (Diff.NestedBlock nested : block.blocks()) {
            Diff diff = nested.diff();
            if (!diff.changes() && !place.showsAll()) {
                unchanged++;
                continue;
            }
            String type = nested.header().split(" ", 2)[0];
            out.append(previous == null || previous.equals(type) ? "" : "\n");
            previous = type;
            warnOfSensitivity(diff, place, "block");
            line(place.depth() + 1, diff.action()).append(nested.header()).append(' ');
            blockBody(diff, place.inner(true, false));
        }
        out.append(unchanged > 0 && previous != null ? "\n" : "");
        count(unchanged, "block", place);
    }

    void blockBody(Diff diff, Place place) {
        if (!(diff.shape() instanceof Diff.Hidden)) {
            value(diff, place);
            return;
        }
        out.append('{').append(diff.forcesReplacement() ? palette.red(" # forces replacement") : "");
        comment(place, "# At least one attribute in this block is (or was) sensitive,");
        comment(place, "# so its contents will not be displayed.");
        close(place, "}");
    }

    private void warnOfSensitivity(Diff diff, Place place, String what) {
        if (diff.action() == Action.UPDATE
                && diff.shape() instanceof Diff.Hidden(boolean was, boolean is, boolean same)
                && was != is) {
            String start = "# " + palette.yellow("Warning") + ": this " + what;
            comment(
                    place,
                    start
                            + (is
                                    ? " will be marked as sensitive and will not"
                                    : " will no longer be marked as sensitive"));
            comment(
                    place,
                    (is ? "# display in UI output after" : "# after") + " applying this change."
                            + (same ? " The value is unchanged." : ""));
        }
    }

    private void count(int unchanged, String noun, Place place) {
        if (unchanged > 0) {
            line(place.depth() + 1, Action.NO_OP)
                    .append(palette.grey(
                            "# (" + unchanged + " unchanged " + noun + (unchanged == 1 ? "" : "s") + " hidden)"));
        }
    }

    private void comment(Place place, String text) {
        out.append('\n').repeat(' ', 4 * place.depth() + 6).append(text);
    }

    private void close(Place place, String text) {
        line(place.depth(), Action.NO_OP).append(text);
    }

    private StringBuilder line(int depth, Action action) {
        return out.append('\n').repeat(' ', 4 * depth).append(palette.symbol(action));
    }
}
