package dev.loam.engine.hcl;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.MarkedValue;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Refinement;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueJson;
import dev.loam.engine.value.ValueMsgpack;
import dev.loam.engine.value.Values;
import dev.loam.testing.Command;
import dev.loam.testing.Tofu;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Evaluates many cases with tofu, in a few runs, and with Loam. They must agree in verdict, value, type, marks and what is
 * certain about each unknown. A case can use the locals of {@link #INPUTS}, and no infinite number as its result.
 */
public final class ExpressionOracle {
    private static final String INPUTS = """
            resource "terraform_data" "seed" {
              input = {
                string  = "", number = 0, bool = true, list = tolist([""]), set = toset([""]), map = tomap({ a = 0 })
                tuple   = ["", 0]
                object  = { name = "", tags = tomap({ a = "" }) }
                objects = tolist([{ name = "", tags = tomap({ a = "" }) }])
              }
            }
            locals {
              seven   = 7
              id      = terraform_data.seed.id
              any     = jsondecode(local.id)
              digit   = local.bool ? 1 : 9
              string  = terraform_data.seed.output.string
              number  = terraform_data.seed.output.number
              bool    = terraform_data.seed.output.bool
              list    = terraform_data.seed.output.list
              set     = terraform_data.seed.output.set
              map     = terraform_data.seed.output.map
              tuple   = terraform_data.seed.output.tuple
              object  = terraform_data.seed.output.object
              objects = terraform_data.seed.output.objects
            }
            """;
    private static final List<String> INPUT_NAMES =
            List.of("seven id any digit string number bool list set map tuple object objects".split(" "));
    private static final Type RESULTS = Type.object(
            Map.of("id", Type.STRING, "input", Type.DYNAMIC, "output", Type.DYNAMIC, "triggers_replace", Type.DYNAMIC));

    /** A file that defines one local value, given the name for it. */
    public record Case(String title, String extension, Function<String, byte[]> content) {
        public static Case of(String expression) {
            return new Case(
                    expression,
                    ".tf",
                    name -> ("locals {\n  " + name + " = " + expression + "\n}\n").getBytes(StandardCharsets.UTF_8));
        }
    }

    /** @param refused how many cases tofu refused */
    public record Comparison(List<String> differences, int refused) {
        public Comparison agrees() {
            assertThat(String.join("\n", differences))
                    .as("%d differences", differences.size())
                    .isEmpty();
            return this;
        }
    }

    private final Path directory;
    private final Map<String, Case> cases = new LinkedHashMap<>();
    private final Map<String, String> refusals = new HashMap<>();

    private ExpressionOracle(Path directory) {
        this.directory = directory;
    }

    /** The lines of a file in {@code src/test/resources/expressions}, without its headings. */
    public static List<Case> lines(String resource) throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/expressions", resource)).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(Case::of)
                .toList();
    }

    public static Comparison compare(Path directory, List<Case> cases) throws IOException {
        ExpressionOracle oracle = new ExpressionOracle(directory);
        for (Case next : cases) {
            String name = "case" + oracle.cases.size();
            oracle.cases.put(name, next);
            Files.write(
                    directory.resolve(name + next.extension()), next.content().apply(name));
        }
        return oracle.compare(oracle.askTofu());
    }

    /** Errors of syntax hide those of evaluation, so it removes the refused files until a plan succeeds. */
    private Mapping askTofu() throws IOException {
        while (true) {
            String results = Stream.concat(INPUT_NAMES.stream(), cases.keySet().stream())
                    .filter(name -> !refusals.containsKey(name))
                    .map(name -> name + " = local." + name + "\n")
                    .collect(Collectors.joining());
            Files.writeString(
                    directory.resolve("main.tf"),
                    INPUTS + "resource \"terraform_data\" \"results\" {\ntriggers_replace = {\n" + results + "}\n}\n");
            Command plan = Tofu.run(directory, "plan", "-json", "-out=plan");
            if (plan.exitCode() == 0) {
                Value planned = new SavedPlan(directory.resolve("plan")).planned("terraform_data.results", RESULTS);
                return (Mapping) ((Mapping) planned).get("triggers_replace");
            }
            if (!removeRefused(plan)) {
                plan.succeeded();
            }
        }
    }

    private boolean removeRefused(Command plan) throws IOException {
        int before = refusals.size();
        ObjectMapper json = new ObjectMapper();
        for (String line : plan.out().lines().toList()) {
            JsonNode diagnostic = json.readTree(line).path("diagnostic");
            String file = diagnostic.at("/range/filename").asText();
            if (diagnostic.path("severity").asText().equals("error") && file.startsWith("case")) {
                refusals.putIfAbsent(
                        file.substring(0, file.indexOf('.')),
                        diagnostic.path("detail").asText());
                Files.deleteIfExists(directory.resolve(file));
            }
        }
        return refusals.size() > before;
    }

    private Comparison compare(Mapping expected) {
        Map<String, Value> inputs = new HashMap<>();
        INPUT_NAMES.forEach(name -> inputs.put(name, expected.get(name)));
        Scope scope = new LocalsScope(directory, inputs);
        // Before it plans, each engine evaluates everything once with resources of no known type, and an error there
        // counts.
        Map<String, Value> untyped = new HashMap<>(inputs);
        untyped.replaceAll((name, value) -> name.equals("seven") || name.equals("digit") ? value : Value.UNKNOWN);
        Scope validating = new LocalsScope(directory, untyped);
        List<String> differences = new ArrayList<>();
        cases.forEach((name, next) -> {
            Value wanted = expected.entries().get(name);
            String actual;
            try {
                evaluate(name, next, validating);
                Value value = asInPlan(evaluate(name, next, scope));
                actual = value.equals(wanted) ? null : show(value);
            } catch (DiagnosticException failure) {
                actual = wanted == null ? null : "error: " + failure.getMessage();
            } catch (RuntimeException crash) {
                actual = "crash: " + crash + " at "
                        + Arrays.stream(crash.getStackTrace()).limit(2).toList();
            }
            if (actual != null) {
                differences.add("%s%n    tofu: %s%n    loam: %s"
                        .formatted(
                                next.title(), wanted == null ? "error: " + refusals.get(name) : show(wanted), actual));
            }
        });
        return new Comparison(differences, refusals.size());
    }

    private static Value evaluate(String name, Case next, Scope scope) {
        Diagnostics diagnostics = new Diagnostics();
        Map<String, Body.Attribute> locals = new HashMap<>();
        Hcl.parseFile(name + next.extension(), next.content().apply(name))
                .content(BodySchema.of().block("locals"), diagnostics)
                .blocks()
                .forEach(block -> locals.putAll(block.body().attributes(diagnostics)));
        diagnostics.throwIfErrors();
        Expression expression = locals.get(name).expression();
        // A reference to nothing is an error even where try would hide it.
        Expressions.traversals(expression).forEach(scope::resolve);
        return Evaluator.evaluate(expression, scope);
    }

    private static Value asInPlan(Value value) {
        byte[] encoded = ValueMsgpack.encode(Marks.strip(value), Type.DYNAMIC);
        return Marks.apply(ValueMsgpack.decode(encoded, Type.DYNAMIC), Marks.paths(value));
    }

    public static String show(Value value) {
        return literal(value) + " of type " + ValueJson.encodeType(value.type()).replace("\"", "");
    }

    private static String literal(Value value) {
        return switch (value) {
            case MarkedValue marked -> marked.marks() + "(" + literal(marked.unmarked()) + ")";
            case StringValue(String text) -> Text.quote(text);
            case UnknownValue(Type _, Refinement facts) ->
                "unknown" + (facts.notNull() ? " not null" : "")
                        + (facts.prefix().isEmpty() ? "" : " starting " + Text.quote(facts.prefix()))
                        + facts.lower().map(bound -> " from " + bound).orElse("")
                        + facts.upper().map(bound -> " to " + bound).orElse("")
                        + (facts.minLength() > 0 ? " at least " + facts.minLength() : "")
                        + (facts.maxLength() < Integer.MAX_VALUE ? " at most " + facts.maxLength() : "");
            case Sequence sequence ->
                sequence.elements().stream().map(ExpressionOracle::literal).collect(Collectors.joining(", ", "[", "]"));
            case Mapping mapping ->
                mapping.entries().entrySet().stream()
                        .map(entry -> Text.quote(entry.getKey()) + " = " + literal(entry.getValue()))
                        .collect(Collectors.joining(", ", "{", "}"));
            default -> Values.describe(value);
        };
    }
}
