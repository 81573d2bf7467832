package dev.loam.engine.function;

import dev.loam.engine.hcl.HclFunction;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The arguments of one call, converted to the types of their parameters. */
final class Arguments {
    /** Where the call stands. */
    record Site(Functions functions, Scope caller) {}

    private final List<Value> given;
    private final List<Value> values;
    private final @Nullable Site site;
    private final Type resultType;

    Arguments(List<Value> given, List<Value> values, @Nullable Site site, Function<Arguments, Type> result) {
        this.given = given;
        this.values = values;
        this.site = site;
        this.resultType = result.apply(this);
    }

    List<Value> all() {
        return values;
    }

    int count() {
        return values.size();
    }

    Value get(int index) {
        return values.get(index);
    }

    /** As the caller wrote it, with all its marks. */
    Value given(int index) {
        return given.get(index);
    }

    Type type(int index) {
        return get(index).type();
    }

    boolean areWhollyKnown() {
        return values.stream().allMatch(Value::isWhollyKnown);
    }

    /** The marks on the arguments themselves, without those on what they hold. */
    Set<Mark> outerMarks() {
        return Shapes.outerMarks(values);
    }

    String string(int index) {
        return Shapes.text(get(index));
    }

    byte[] utf8(int index) {
        return string(index).getBytes(StandardCharsets.UTF_8);
    }

    NumberValue number(int index) {
        return (NumberValue) get(index).unmarked();
    }

    long integer(int index) {
        return number(index)
                .asLong()
                .orElseThrow(() -> reject(index, "it must be a whole number that fits in 64 bits"));
    }

    BigInteger bigInteger(int index) {
        require(number(index).isInteger(), index, "it must be a whole number");
        return number(index).toBigInteger();
    }

    List<Value> elements(int index) {
        return Shapes.elements(get(index));
    }

    /** The elements of a known list of strings, of which none may be null. */
    List<String> strings(int index) {
        List<Value> elements = elements(index);
        require(elements.stream().noneMatch(Value::isNull), index, "its elements must not be null");
        return elements.stream().map(Shapes::text).toList();
    }

    SortedMap<String, Value> entries(int index) {
        return ((Mapping) get(index).unmarked()).entries();
    }

    Type resultType() {
        return resultType;
    }

    UnknownValue unknownResult() {
        return Value.unknown(resultType);
    }

    Site site() {
        return Objects.requireNonNull(site);
    }

    Functions.Context context() {
        return site().functions().context();
    }

    void checkCancellation() {
        context().cancellation().check();
    }

    void require(boolean condition, int index, String problem) {
        if (!condition) {
            throw reject(index, problem);
        }
    }

    /** @param problem says nothing that was read from an argument */
    HclFunction.ArgumentException reject(int index, String problem) {
        return new HclFunction.ArgumentException(index, problem);
    }

    /** @param detail may quote arguments, and is left out if any is hidden */
    HclFunction.ArgumentException reject(int index, String problem, @Nullable String detail) {
        return reject(
                index, detail == null || given.stream().anyMatch(Value::isHidden) ? problem : problem + ": " + detail);
    }

    /** A string argument, for a message. */
    String quoted(int index) {
        return given(index).isHidden() ? "(a hidden value)" : Text.quote(string(index));
    }
}
