package dev.loam.oracle;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loam.engine.value.Bytes;
import dev.loam.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a sequence of steps shows of an engine: its verdicts, plans and states, and the order in which provisioners ran. */
public final class Facts {
    static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private static final List<String> CHANGE = List.of(
            "actions", "before", "after", "after_unknown", "before_sensitive", "after_sensitive", "replace_paths");
    private static final List<String> OBJECT =
            List.of("provider", "status", "schema_version", "attributes", "dependencies", "create_before_destroy");

    private final ObjectNode seen = JSON.createObjectNode();
    private final Map<String, String> errors = new HashMap<>();

    /** @param thenTofu whether to end with tofu's plan over the state that the contender left */
    public static Facts gather(Contender contender, List<Step> steps, Path folder, boolean thenTofu)
            throws IOException {
        Facts facts = new Facts();
        Set<String> laid = Set.of();
        Contender.Outcome outcome = null;
        for (Step step : steps) {
            lay(step, Files.createDirectories(folder), laid);
            laid = step.files().keySet();
            outcome = contender.run(folder, step, true);
            facts.note(step.name(), outcome, folder);
        }
        Step last = steps.getLast();
        if (thenTofu && outcome.error().isEmpty() && last.options().isEmpty()) {
            ObjectNode next = facts.seen.putObject("next plan");
            Contender.Outcome planned = Contender.tofu(folder, last, false);
            plan(read(planned.plan().orElseThrow(() -> new AssertionError(planned.error())), folder))
                    .properties()
                    .forEach(change ->
                            next.set(change.getKey(), change.getValue().findValue("actions")));
        }
        return facts;
    }

    public ObjectNode json() {
        return seen;
    }

    public String error(Step step) {
        return errors.getOrDefault(step.name(), "").replaceAll("\\s+", " ");
    }

    private static void lay(Step step, Path folder, Set<String> earlier) throws IOException {
        for (String name : earlier) {
            Files.deleteIfExists(folder.resolve(name));
        }
        for (Map.Entry<String, Bytes> file : step.files().entrySet()) {
            Files.createDirectories(folder.resolve(file.getKey()).getParent());
            Files.write(folder.resolve(file.getKey()), file.getValue().toArray());
        }
        step.script()
                .ifPresent(script ->
                        Command.run(folder, Map.of(), "bash", "-c", script).succeeded());
    }

    private void note(String name, Contender.Outcome outcome, Path folder) throws IOException {
        ObjectNode step =
                seen.putObject(name).put("failed in", outcome.failedPhase().orElse(null));
        outcome.error().ifPresent(error -> errors.put(name, error));
        if (outcome.plan().isPresent()) {
            step.set("plan", plan(read(outcome.plan().get(), folder)));
        }
        Path state = folder.resolve("terraform.tfstate");
        step.set("state", state(read(Files.exists(state) ? Files.readString(state) : "", folder)));
        if (Files.exists(folder.resolve("order.log"))) {
            Files.readAllLines(folder.resolve("order.log")).forEach(step.putArray("order.log")::add);
        }
    }

    private static JsonNode read(String json, Path folder) throws IOException {
        return JSON.readTree(json.replace(folder.toString(), "FOLDER"));
    }

    private static ObjectNode plan(JsonNode plan) {
        ObjectNode facts = JSON.createObjectNode();
        for (JsonNode item : plan.path("resource_changes")) {
            if (!item.get("mode").asText().equals("ephemeral")) {
                ObjectNode change = pick(item.get("change"), CHANGE)
                        .setAll(pick(item, List.of("previous_address", "action_reason")));
                facts.withArrayProperty(item.get("address").asText() + (item.has("deposed") ? " (deposed)" : ""))
                        .add(item.get("change").has("importing") ? change.put("importing", true) : change);
            }
        }
        plan.path("output_changes")
                .properties()
                .forEach(output -> facts.set(
                        "output." + output.getKey(),
                        pick(output.getValue(), List.of("actions", "after", "after_unknown"))));
        return facts;
    }

    private static ObjectNode state(JsonNode state) {
        ObjectNode facts = JSON.createObjectNode();
        state.path("outputs").properties().forEach(output -> facts.set("output." + output.getKey(), output.getValue()));
        for (JsonNode resource : state.path("resources")) {
            String block = Stream.of("module", "mode", "type", "name")
                    .filter(resource::has)
                    .map(field -> resource.get(field).asText())
                    .collect(Collectors.joining("."));
            facts.set(block, resource.get("provider"));
            for (JsonNode instance : resource.get("instances")) {
                ObjectNode object = pick(instance, OBJECT);
                ArrayNode sensitive = object.putArray("sensitive_attributes");
                instance.path("sensitive_attributes")
                        .valueStream()
                        .sorted(Comparator.comparing(JsonNode::toString))
                        .forEach(sensitive::add);
                facts.withArrayProperty(block + "[" + instance.path("index_key") + "]"
                                + (instance.has("deposed") ? " (deposed)" : ""))
                        .add(object);
            }
        }
        return facts;
    }

    private static ObjectNode pick(JsonNode from, List<String> fields) {
        return ((ObjectNode) from.deepCopy()).retain(fields);
    }
}
