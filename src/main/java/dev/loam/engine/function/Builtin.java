package dev.loam.engine.function;

import dev.loam.engine.hcl.HclFunction;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Meter;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A function as a signature and a body. The count and conversion of arguments, nulls, unknowns and marks are handled
 * here, so a body meets only what its parameters say that they accept.
 */
record Builtin(String name, Signature signature, Function<Arguments, Value> body) {
    /** Bytes for each character of an argument: enough for its code points and a result. */
    private static final long WORKING_SPACE = 8;

    enum Accepts {
        NULL,
        UNKNOWN,
        /** A null or unknown that has no type, which otherwise makes the result unknown. */
        UNTYPED,
        /** The body passes the marks on. Otherwise all marks, at any depth, go onto the result. */
        MARKS,
        /** The marks go onto the result, unless an unknown argument keeps the body from running. A few of tofu's do so. */
        LATE_MARKS
    }

    record Parameter(String name, Type type, Set<Accepts> accepts) {}

    /** @param result also refuses arguments of the wrong type, so that it happens while they are still unknown */
    record Signature(
            String name,
            List<Parameter> parameters,
            Optional<Parameter> variadic,
            Function<Arguments, Type> result,
            boolean neverNull) {

        Signature parameter(String label, Type type, Accepts... accepts) {
            List<Parameter> longer = new ArrayList<>(parameters);
            longer.add(new Parameter(label, type, Set.of(accepts)));
            return new Signature(name, longer, variadic, result, neverNull);
        }

        Signature string(String label, Accepts... accepts) {
            return parameter(label, Type.STRING, accepts);
        }

        Signature number(String label, Accepts... accepts) {
            return parameter(label, Type.NUMBER, accepts);
        }

        Signature rest(String label, Type type, Accepts... accepts) {
            return new Signature(
                    name, parameters, Optional.of(new Parameter(label, type, Set.of(accepts))), result, neverNull);
        }

        Signature returns(Type type) {
            return returns(_ -> type);
        }

        Signature returns(Function<Arguments, Type> type) {
            return new Signature(name, parameters, variadic, type, neverNull);
        }

        Signature orNull() {
            return new Signature(name, parameters, variadic, result, false);
        }

        Builtin body(Function<Arguments, Value> body) {
            return new Builtin(name, this, body);
        }

        /** Ends a signature whose result is a string. */
        Builtin text(Function<Arguments, String> body) {
            return returns(Type.STRING).body(arguments -> Value.of(body.apply(arguments)));
        }

        Parameter at(int index) {
            return index < parameters.size() ? parameters.get(index) : variadic.orElseThrow();
        }
    }

    static Signature named(String name) {
        return new Signature(name, List.of(), Optional.empty(), _ -> Type.DYNAMIC, true);
    }

    Value call(List<Value> given, Arguments.@Nullable Site site) {
        checkCount(given.size());
        List<Value> values = new ArrayList<>(given.size());
        Set<Mark> marks = Set.of();
        Set<Mark> earlyMarks = Set.of();
        boolean untyped = false;
        boolean unknown = false;
        for (int index = 0; index < given.size(); index++) {
            Parameter parameter = signature.at(index);
            Set<Accepts> accepts = parameter.accepts();
            Value value = convert(given.get(index), parameter.type(), index);
            // As in tofu, an argument of no type settles the result before later ones are looked at.
            if (value.isNull() && !untyped && !accepts.contains(Accepts.NULL)) {
                throw new HclFunction.ArgumentException(index, "\"" + parameter.name() + "\" must not be null");
            }
            if (value.isHidden() && !accepts.contains(Accepts.MARKS)) {
                marks = Marks.union(marks, value.deepMarks());
                earlyMarks =
                        accepts.contains(Accepts.LATE_MARKS) ? earlyMarks : Marks.union(earlyMarks, value.deepMarks());
                value = Marks.strip(value);
            }
            if (value instanceof StringValue(String text)) {
                Meter.foresee(WORKING_SPACE * text.length());
            }
            untyped |= Shapes.isUntyped(value) && !accepts.contains(Accepts.UNTYPED);
            unknown |= !value.isKnown() && !accepts.contains(Accepts.UNKNOWN);
            values.add(value);
        }
        if (untyped) {
            return Value.UNKNOWN.marked(earlyMarks);
        }
        Arguments arguments = new Arguments(given, values, site, signature.result());
        Value result = unknown ? arguments.unknownResult() : body.apply(arguments);
        if (signature.neverNull() && result.unmarked() instanceof UnknownValue open) {
            result = open.notNull().refined(open.notNull().refinement()).marked(result.marks());
        }
        return result.marked(unknown ? earlyMarks : marks);
    }

    private void checkCount(int count) {
        int needed = signature.parameters().size();
        if (count < needed) {
            throw new ValueException("not enough arguments: there is no value for \""
                    + signature.at(count).name() + "\"");
        }
        if (count > needed && signature.variadic().isEmpty()) {
            throw new HclFunction.ArgumentException(needed, "too many arguments: it takes only " + needed);
        }
    }

    static Value convert(Value value, Type type, int index) {
        if (type.equals(Type.DYNAMIC)) {
            return value;
        }
        try {
            return Conversion.convert(value, type);
        } catch (ValueException failure) {
            failure.throwIfPastLimit();
            throw new HclFunction.ArgumentException(
                    index, value.isHidden() ? "it cannot be converted to " + type.describe() : failure.describe());
        }
    }
}
