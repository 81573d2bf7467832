package dev.loam.operator.inputs;

import dev.loam.api.EnvironmentFrom;
import dev.loam.api.EnvironmentVariable;
import dev.loam.api.KeyReference;
import dev.loam.api.Reasons;
import dev.loam.api.StackSpec;
import dev.loam.engine.config.VariableInput;
import dev.loam.engine.value.Mark;
import dev.loam.operator.inputs.ReferencedData.Origin;
import dev.loam.operator.report.RunFailure;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code envFrom} and {@code env}, by a Pod's rules. */
final class Environment {
    private static final String VARIABLE_PREFIX = "TF_VAR_";
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)]*)\\)");

    private record Entry(String text, boolean secret) {}

    private final Map<String, Entry> entries = new TreeMap<>();

    private Environment() {}

    static Environment of(StackSpec spec, ReferencedData data, Consumer<String> secrets) {
        Environment environment = new Environment();
        for (EnvironmentFrom from : spec.envFrom()) {
            Origin origin = Origin.of(from.secretRef(), from.configMapRef(), "spec.envFrom");
            data.all(origin)
                    .forEach((key, bytes) ->
                            environment.put(Objects.toString(from.prefix(), "") + key, origin, bytes, secrets));
        }
        for (EnvironmentVariable variable : spec.env()) {
            EnvironmentVariable.ValueFrom from = variable.valueFrom();
            if (from == null) {
                environment.entries.put(variable.name(), environment.expand(Objects.toString(variable.value(), "")));
                continue;
            }
            boolean secret = from.secretKeyRef() != null;
            KeyReference reference = Objects.requireNonNull(secret ? from.secretKeyRef() : from.configMapKeyRef());
            Origin origin = new Origin(
                    secret ? ReferencedData.SECRET : ReferencedData.CONFIG_MAP,
                    reference.name(),
                    reference.optional(),
                    "spec.env");
            data.key(origin, reference.key())
                    .ifPresent(bytes -> environment.put(variable.name(), origin, bytes, secrets));
        }
        return environment;
    }

    Map<String, String> texts() {
        Map<String, String> texts = new TreeMap<>();
        entries.forEach((name, entry) -> {
            if (entry.text().indexOf('\0') >= 0) {
                throw new RunFailure(
                        Reasons.INVALID_CONFIGURATION,
                        "The environment variable " + name
                                + " holds a NUL byte. Pass binary data with spec.filesFrom.");
            }
            texts.put(name, entry.text());
        });
        return texts;
    }

    List<VariableInput> variables() {
        return entries.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(VARIABLE_PREFIX))
                .<VariableInput>map(entry -> new VariableInput.Raw(
                        entry.getKey().substring(VARIABLE_PREFIX.length()),
                        entry.getValue().text(),
                        entry.getValue().secret() ? Set.of(Mark.SECRET) : Set.of(),
                        "the environment variable " + entry.getKey(),
                        false))
                .toList();
    }

    private void put(String name, Origin origin, byte[] bytes, Consumer<String> secrets) {
        String text = ReferencedData.text(bytes);
        if (origin.isSecret()) {
            secrets.accept(text);
        }
        entries.put(name, new Entry(text, origin.isSecret()));
    }

    private Entry expand(String text) {
        boolean secret = REFERENCE
                .matcher(text)
                .results()
                .anyMatch(reference -> resolve(reference).secret());
        return new Entry(
                REFERENCE
                        .matcher(text)
                        .replaceAll(reference ->
                                Matcher.quoteReplacement(resolve(reference).text())),
                secret);
    }

    /** A name that is not defined stays as it is written. */
    private Entry resolve(MatchResult reference) {
        String name = reference.group(1);
        return name == null ? new Entry("$", false) : entries.getOrDefault(name, new Entry(reference.group(), false));
    }
}
