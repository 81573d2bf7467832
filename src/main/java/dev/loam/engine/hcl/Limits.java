package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.value.Memory;
import dev.loam.engine.value.ValueException;
import java.util.List;
import java.util.function.Supplier;

/** What the language refuses, so that no configuration exhausts the stack or the heap. */
public final class Limits {
    public static final int FILE_BYTES = 16 << 20;
    /** Of blocks, brackets, directives, conditionals and computed indexes. Chains of operators or attributes are flat. */
    public static final int NESTING_DEPTH = 256;
    /** What all the templates of one expression may write. */
    public static final int TEMPLATE_CHARACTERS = 64 << 20;
    /** What all the loops of one expression may produce. */
    public static final int PRODUCED_ELEMENTS = 5_000_000;
    /** Errors reported for one file or one expression. */
    static final int ERRORS = 50;

    /** Bytes of the heap for each part of a parsed file. */
    static final int SYNTAX_NODE = 64;

    private static final String CROWDED = "Other runs hold too much memory";

    private Limits() {}

    /** Neither {@code try} nor an untaken branch hides it: that would change a result without a word. */
    public static final class ExceededException extends DiagnosticException {
        public ExceededException(Diagnostic diagnostic) {
            super(List.of(diagnostic));
        }

        /** For a limit that was met in text that must not be shown. */
        public ExceededException withoutPlace() {
            Diagnostic placed = diagnostics().getFirst();
            return new ExceededException(Diagnostic.error(placed.summary(), placed.detail()));
        }
    }

    /** For a value that could not be made. */
    public static ExceededException tooLarge(SourceRange range, ValueException failure) {
        return new ExceededException(
                Diagnostic.error(range, "Result is too large", "This has no result: " + failure.getMessage() + "."));
    }

    /** Runs a pass that has one thread, with a {@link Memory} of its own. */
    public static <T> T measured(Supplier<T> pass) {
        try (Memory memory = new Memory()) {
            return memory.measure(pass);
        } catch (Memory.ExhaustedException failure) {
            throw new ExceededException(outOfMemory(failure));
        }
    }

    public static Diagnostic outOfMemory(Memory.ExhaustedException failure) {
        return Diagnostic.error(
                failure.isCrowded() ? CROWDED : "The configuration needs too much memory",
                String.valueOf(failure.getMessage()));
    }

    /** Whether the error is no fault of the configuration, and passes by itself. */
    public static boolean isCrowded(Diagnostic error) {
        return error.summary().equals(CROWDED);
    }

    static ExceededException tooDeep(SourceRange range) {
        return new ExceededException(Diagnostic.error(
                range,
                "Nesting is too deep",
                "Blocks and expressions can nest " + NESTING_DEPTH + " levels deep. Move a part into a local value."));
    }
}
