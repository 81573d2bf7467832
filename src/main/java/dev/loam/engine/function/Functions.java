package dev.loam.engine.function;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.files.Folder;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.HclFunction;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.value.Value;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The built-in functions, for one phase of one run. */
public final class Functions {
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

    public Functions(Context context) {}

    /**
     * A built-in by its name, with or without {@code core::}. Throws a diagnostic with a suggestion if there is none.
     *
     * @param caller where the templates that it renders find their functions
     */
    public HclFunction find(Expression.Call call, Scope caller) {
        throw new UnsupportedOperationException();
    }

    /** Gives a provider's function the same handling of arguments as a built-in. The body sees no marks. */
    public static HclFunction external(FunctionSignature signature, Function<List<Value>, Value> body) {
        throw new UnsupportedOperationException();
    }
}
