package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Conditions that a version must all meet. Providers and modules write them alike, but read them a little differently. */
public final class VersionConstraint {
    private static final Pattern TERM = Pattern.compile("(=|!=|>=|<=|>|<|~>|)\\s*(v?([0-9.]+)\\S*)");

    public static final VersionConstraint ANY = new VersionConstraint(List.of(), false);

    /** @param parts how many numbers were written */
    private record Term(String operator, Version version, int parts, String text) {
        boolean isExact() {
            return operator.isEmpty() || operator.equals("=");
        }
    }

    private final List<Term> terms;
    private final boolean forProvider;

    private VersionConstraint(List<Term> terms, boolean forProvider) {
        this.terms = terms;
        this.forProvider = forProvider;
    }

    /** For a module call and for {@code required_version}. Throws a {@link DiagnosticException} on bad text. */
    public static VersionConstraint ofModule(String text) {
        return new VersionConstraint(terms(text, false), false);
    }

    /** Throws a {@link DiagnosticException} on bad text. */
    public static VersionConstraint ofProvider(String text) {
        return ofProvider(List.of(text));
    }

    /** What several modules ask of one provider. */
    public static VersionConstraint ofProvider(List<String> texts) {
        List<Term> terms = new ArrayList<>();
        for (String text : texts) {
            if (!text.isBlank()) {
                terms.addAll(terms(text, true));
            }
        }
        return new VersionConstraint(terms, true);
    }

    /** A pre-release is allowed only where it is named exactly. */
    public boolean allows(Version version) {
        boolean named = false;
        for (Term term : terms) {
            if (!meets(term, version)) {
                return false;
            }
            named |= term.isExact();
        }
        return named || !version.isPrerelease();
    }

    public Optional<Version> newest(Collection<Version> versions) {
        return versions.stream().filter(this::allows).max(Comparator.naturalOrder());
    }

    /** The one version that can fit, if one is named. */
    public Optional<Version> exact() {
        return terms.stream()
                .filter(Term::isExact)
                .map(Term::version)
                .filter(this::allows)
                .findFirst();
    }

    @Override
    public String toString() {
        return terms.stream().map(Term::text).distinct().collect(Collectors.joining(", "));
    }

    private boolean meets(Term term, Version version) {
        int order = version.comparePrecedence(term.version());
        return switch (term.operator()) {
            case "!=" -> order != 0;
            case ">" -> order > 0;
            case ">=" -> order >= 0;
            case "<" -> order < 0;
            case "<=" -> order <= 0;
            case "~>" -> order >= 0 && staysWithin(term, version);
            default -> order == 0;
        };
    }

    private boolean staysWithin(Term term, Version version) {
        Version floor = term.version();
        if (!forProvider && floor.isPrerelease() && !version.isPrerelease()) {
            return false;
        }
        return switch (term.parts()) {
            case 1 -> !forProvider || version.major() == floor.major();
            case 2 -> version.major() == floor.major();
            default -> version.major() == floor.major() && version.minor() == floor.minor();
        };
    }

    private static List<Term> terms(String text, boolean forProvider) {
        List<Term> terms = new ArrayList<>();
        for (String written : text.split(",", -1)) {
            Matcher term = TERM.matcher(written.strip());
            if (!term.matches()) {
                throw invalid(text, "Write conditions such as \">= 1.2.0\" or \"~> 1.2\", with commas between them.");
            }
            if (forProvider && term.group(2).startsWith("v")) {
                throw invalid(text, "Write a provider's version without the \"v\".");
            }
            Version version = Version.tryParse(term.group(2))
                    .orElseThrow(() -> invalid(text, "A version has up to three numbers, as in 1.2.0."));
            terms.add(new Term(term.group(1), version, term.group(3).split("\\.").length, written.strip()));
        }
        return terms;
    }

    private static DiagnosticException invalid(String text, String cure) {
        return Diagnostic.error("Invalid version constraint", "\"" + text + "\" is not a version constraint. " + cure)
                .exception();
    }
}
