package dev.loam.engine.change;

import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Equality;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.SetValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import dev.loam.engine.value.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/** Whether a later value keeps the promises of an earlier one: what was known has not changed. */
public final class Compatibility {
    private final List<String> problems = new ArrayList<>();
    private final boolean showValues;

    private Compatibility(boolean showValues) {
        this.showValues = showValues;
    }

    /** @param showValues false if the problems may quote no value at all; those of sensitive attributes never appear */
    public static List<String> check(Schema schema, Value earlier, Value later, boolean showValues) {
        Compatibility compatibility = new Compatibility(showValues);
        compatibility.object(schema, ValuePath.ROOT, earlier, later);
        return compatibility.problems.stream().distinct().toList();
    }

    private static boolean holds(Consumer<Compatibility> check) {
        Compatibility trial = new Compatibility(true);
        check.accept(trial);
        return trial.problems.isEmpty();
    }

    private void report(ValuePath path, String text) {
        problems.add(Parts.problem(path, text));
    }

    private void object(Schema schema, ValuePath path, Value earlier, Value later) {
        if (earlier.isNull() != later.isNull() && earlier.isKnown()) {
            report(path, later.isNull() ? "was present, but is now absent" : "was absent, but is now present");
        } else if (!later.isNull() && earlier.isKnown()) {
            schema.type().attributes().keySet().forEach(name -> {
                Value before = Parts.attribute(schema, earlier, name);
                Value after = Parts.attribute(schema, later, name);
                if (!before.equals(after)) {
                    member(schema, name, path.attribute(name), before, after);
                }
            });
        }
    }

    private void member(Schema schema, String name, ValuePath path, Value earlier, Value later) {
        Schema.Attribute attribute = schema.attributes().get(name);
        if (attribute == null) {
            block(schema.nested(name).orElseThrow(), path, earlier, later);
        } else if (showValues && !Parts.holdsSensitive(attribute)) {
            value(path, earlier, later);
        } else if (!holds(trial -> trial.value(path, earlier, later))) {
            report(path, "has changed; its values are hidden");
        }
    }

    private void block(Schema.Nested block, ValuePath path, Value earlier, Value later) {
        if (block.isSingular()) {
            object(block.schema(), path, earlier, later);
        } else if (earlier.isKnown() && later.isKnown() && !earlier.isNull() && !later.isNull()) {
            members(
                    path,
                    earlier,
                    later,
                    (check, inner, before, after) -> check.object(block.schema(), inner, before, after));
        }
    }

    private void value(ValuePath path, Value earlier, Value later) {
        if (earlier.type() instanceof Type.Dynamic) {
            return;
        }
        if (!Conversion.conforms(later.type(), earlier.type())) {
            report(
                    path,
                    "has changed its type, from " + earlier.type().describe() + " to "
                            + later.type().describe());
        } else if (earlier instanceof UnknownValue unknown) {
            if (!unknown.refinement().allows(later)) {
                report(path, "is now " + Values.describe(later) + ", which the plan had ruled out");
            }
        } else if ((earlier instanceof Sequence || earlier instanceof Mapping) && later.isKnown() && !later.isNull()) {
            members(path, earlier, later, Compatibility::value);
        } else if (!Equality.certainlyEqual(earlier, later)) {
            report(path, "was " + Values.describe(earlier) + ", but is now " + Values.describe(later));
        }
    }

    private interface MemberCheck {
        void run(Compatibility check, ValuePath path, Value earlier, Value later);
    }

    private void members(ValuePath path, Value earlier, Value later, MemberCheck check) {
        if (earlier instanceof SetValue before && later instanceof SetValue after) {
            set(
                    path,
                    before.elements(),
                    after.elements(),
                    (left, right) -> holds(trial -> check.run(trial, path, left, right)));
            return;
        }
        Values.forEachChild(
                earlier,
                (step, before) -> Parts.child(later, step)
                        .ifPresentOrElse(
                                after -> check.run(this, extend(path, step), before, after),
                                () -> report(extend(path, step), "has vanished")));
        Values.forEachChild(later, (step, _) -> {
            if (Parts.child(earlier, step).isEmpty()) {
                report(extend(path, step), "has appeared");
            }
        });
    }

    private ValuePath extend(ValuePath path, ValuePath.Step step) {
        return path.then(showValues || step.key() instanceof NumberValue ? step : new ValuePath.Index(Value.UNKNOWN));
    }

    private void set(ValuePath path, List<Value> earlier, List<Value> later, BiPredicate<Value, Value> compatible) {
        if (!eachHasPartner(earlier, later, compatible)) {
            report(path, "an element of the planned set matches none of the present one");
        }
        if (!eachHasPartner(later, earlier, (after, before) -> compatible.test(before, after))) {
            report(path, "an element of the present set matches none of the planned one");
        }
        if (later.size() > earlier.size()) {
            report(path, "the set has grown from " + earlier.size() + " to " + later.size() + " elements");
        }
    }

    /** Both sets are sorted, so the search goes on from where the last partner was found. */
    private static boolean eachHasPartner(
            List<Value> elements, List<Value> others, BiPredicate<Value, Value> compatible) {
        Set<Value> identical = new HashSet<>(others);
        int position = 0;
        for (Value element : elements) {
            int tried = 0;
            while (!identical.contains(element)
                    && tried < others.size()
                    && !compatible.test(element, others.get(position))) {
                position = (position + 1) % others.size();
                tried++;
            }
            if (tried == others.size()) {
                return false;
            }
        }
        return true;
    }
}
