package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.SourceRange;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An error of evaluation. Most are dropped by {@code try} or an untaken branch, so the message is built late. */
sealed interface Problem {
    List<Diagnostic> diagnostics();

    /** Without anything that could quote a value. The elements of a hidden collection carry no marks of their own. */
    Problem concealed();

    /**
     * @param detail quotes no value
     * @param particulars what follows the detail; it may quote values that are not hidden
     * @param involved the expression whose references the message shows
     */
    record Found(
            SourceRange range,
            String summary,
            String detail,
            @Nullable Supplier<String> particulars,
            @Nullable Expression involved,
            Scope scope)
            implements Problem {
        @Override
        public List<Diagnostic> diagnostics() {
            String text = particulars == null ? detail : (detail + " " + particulars.get()).strip();
            return List.of(Diagnostic.error(range, summary, text)
                    .withValues(involved == null ? List.of() : Evaluator.describeReferences(involved, scope)));
        }

        @Override
        public Problem concealed() {
            return new Found(range, summary, detail.isEmpty() ? Evaluator.WITHHELD : detail, null, null, scope);
        }
    }

    /** From the scope or from a function. */
    record Thrown(SourceRange range, DiagnosticException failure, boolean hidden) implements Problem {
        @Override
        public List<Diagnostic> diagnostics() {
            return failure.diagnostics().stream()
                    .map(diagnostic -> hidden
                            ? Diagnostic.error(range, diagnostic.summary(), Evaluator.WITHHELD)
                            : diagnostic.at(range))
                    .toList();
        }

        @Override
        public Problem concealed() {
            return new Thrown(range, failure, true);
        }
    }
}
