package dev.loam.engine.function;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.files.Folder;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.HclFunction;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.value.Value;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;

/** The built-in functions, for one phase of one run. */
public final class Functions {
    private static final String NAMESPACE = "core::";

    /**
     * @param impure whether {@code timestamp}, {@code uuid} and {@code bcrypt} give results, as in an apply, or unknowns
     * @param planTime what {@code plantimestamp} gives; unknown if empty
     * @param home what {@code pathexpand} puts for the tilde
     */
    public record Context(
            Folder folder,
            boolean impure,
            Optional<Instant> planTime,
            Optional<String> home,
            Cancellation cancellation) {}

    private final Context context;

    public Functions(Context context) {
        this.context = context;
    }

    /** Every built-in, without {@code core::}. */
    public static SortedSet<String> names() {
        SortedSet<String> names = new TreeSet<>(Family.allNames());
        names.addAll(List.of("try", "can"));
        return names;
    }

    /**
     * A built-in by its name, with or without {@code core::}. Throws a diagnostic with a suggestion if there is none.
     *
     * @param caller where the templates that it renders find their functions
     */
    public HclFunction find(Expression.Call call, Scope caller) {
        String name = plainName(call);
        if (name.equals("try")) {
            return Attempts.TRY;
        }
        if (name.equals("can")) {
            return Attempts.CAN;
        }
        Builtin builtin = Family.find(name);
        if (builtin == null) {
            throw Diagnostic.error(
                            call.range(),
                            "Call to unknown function",
                            "There is no function named \"" + call.name() + "\"." + advice(name))
                    .exception();
        }
        Arguments.Site site = new Arguments.Site(this, caller);
        return (HclFunction.Eager) arguments -> builtin.call(arguments, site);
    }

    /** Gives a provider's function the same handling of arguments as a built-in. The body sees no marks. */
    public static HclFunction.Eager external(FunctionSignature declared, Function<List<Value>, Value> body) {
        Builtin builtin = new Builtin.Signature(
                        "",
                        declared.parameters().stream().map(Functions::parameter).toList(),
                        declared.variadic().map(Functions::parameter),
                        _ -> declared.result(),
                        false)
                .body(arguments -> {
                    for (int index = 0; index < arguments.count(); index++) {
                        FunctionSignature.Parameter parameter =
                                index < declared.parameters().size()
                                        ? declared.parameters().get(index)
                                        : declared.variadic().orElseThrow();
                        if (!parameter.allowsUnknown() && !arguments.get(index).isWhollyKnown()) {
                            return arguments.unknownResult();
                        }
                    }
                    return body.apply(arguments.all());
                });
        return arguments -> builtin.call(arguments, null);
    }

    Context context() {
        return context;
    }

    static String plainName(Expression.Call call) {
        return call.name().startsWith(NAMESPACE) ? call.name().substring(NAMESPACE.length()) : call.name();
    }

    private static Builtin.Parameter parameter(FunctionSignature.Parameter declared) {
        Set<Builtin.Accepts> accepts = EnumSet.of(Builtin.Accepts.UNTYPED);
        if (declared.allowsNull()) {
            accepts.add(Builtin.Accepts.NULL);
        }
        if (declared.allowsUnknown()) {
            accepts.add(Builtin.Accepts.UNKNOWN);
        }
        return new Builtin.Parameter(declared.name(), declared.type(), accepts);
    }

    private static String advice(String name) {
        return switch (name) {
            case "list" -> " Write tolist([ ... ]) to make a list.";
            case "map" -> " Write tomap({ ... }) to make a map.";
            default -> Suggestion.didYouMean(name, names());
        };
    }
}
