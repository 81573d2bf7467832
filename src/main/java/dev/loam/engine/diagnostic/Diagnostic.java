package dev.loam.engine.diagnostic;

import java.util.List;
import java.util.Optional;

/**
 * A mistake or a warning: where it is, what it is, and how to mend it.
 *
 * @param address the instance that it concerns, such as {@code module.a.aws_vpc.main[0]}
 * @param values sentences on the values involved, such as {@code var.size is 3}; never a hidden value
 */
public record Diagnostic(
        Severity severity,
        String summary,
        String detail,
        Optional<SourceRange> subject,
        Optional<String> address,
        List<String> values) {
    public enum Severity {
        ERROR,
        WARNING
    }

    public static Diagnostic error(String summary, String detail) {
        return new Diagnostic(Severity.ERROR, summary, detail, Optional.empty(), Optional.empty(), List.of());
    }

    public static Diagnostic error(SourceRange subject, String summary, String detail) {
        return error(summary, detail).at(subject);
    }

    public static Diagnostic warning(String summary, String detail) {
        return error(summary, detail).asWarning();
    }

    public static Diagnostic warning(SourceRange subject, String summary, String detail) {
        return warning(summary, detail).at(subject);
    }

    public boolean isError() {
        return severity == Severity.ERROR;
    }

    public Diagnostic asWarning() {
        return new Diagnostic(Severity.WARNING, summary, detail, subject, address, values);
    }

    /** Gives it a place, unless it has one. */
    public Diagnostic at(SourceRange range) {
        return subject.isPresent()
                ? this
                : new Diagnostic(severity, summary, detail, Optional.of(range), address, values);
    }

    /** Gives it an address, unless it has one. */
    public Diagnostic about(Object instance) {
        return address.isPresent()
                ? this
                : new Diagnostic(severity, summary, detail, subject, Optional.of(instance.toString()), values);
    }

    public Diagnostic withValues(List<String> sentences) {
        return new Diagnostic(severity, summary, detail, subject, address, List.copyOf(sentences));
    }

    public DiagnosticException exception() {
        return new DiagnosticException(List.of(this));
    }

    /** One line, for conditions and logs. */
    @Override
    public String toString() {
        return subject.map(range -> range + ": ").orElse("")
                + address.map(instance -> instance + ": ").orElse("")
                + summary
                + (detail.isEmpty() ? "" : ": " + detail);
    }
}
