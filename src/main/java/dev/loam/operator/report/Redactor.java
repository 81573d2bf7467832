package dev.loam.operator.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.state.State;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All text that leaves a run passes through here. Marks hide a value while the engine carries it; this hides it when a
 * provider gives it back without them.
 */
public final class Redactor {
    public static final String MASK = "(hidden)";

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cs}\\u2028-\\u202e\\u2066-\\u2069&&[^\\n\\t]]");

    private final HiddenStrings hidden = new HiddenStrings();

    /** Indexed at the first use, because most checks have nothing to say. */
    private final List<Runnable> pending = new ArrayList<>();

    public synchronized void hide(String text) {
        pending.add(() -> hidden.add(text));
    }

    /** Hides the text where it stands in quotes, as an instance key does. */
    public synchronized void hideKey(String key) {
        pending.add(() -> hidden.addQuoted(key));
    }

    /** Hides the marked parts. */
    public synchronized void hide(Value value) {
        if (value.isHidden()) {
            pending.add(() -> MarkedText.of(value).forEach(hidden::add));
        }
    }

    public void hide(Plan plan) {
        Stream.concat(plan.changes().stream(), plan.drift().stream()).forEach(change -> {
            hide(change.before());
            hide(change.after());
        });
        plan.providerConfigurations().values().forEach(this::hide);
    }

    /** Hides what the state itself records as sensitive. */
    public synchronized void hide(State state) {
        pending.add(() ->
                state.objects().values().forEach(object -> MarkedText.of(object).forEach(hidden::add)));
    }

    /** Without hidden strings, and without characters that a terminal would obey. */
    public String text(String text) {
        StringBuilder shown = new StringBuilder();
        int next = 0;
        for (HiddenStrings.Match match : find(text, true)) {
            if (match.start() >= next) {
                shown.append(text, next, match.start()).append(MASK);
            }
            next = Math.max(next, match.end());
        }
        return harmless(shown.append(text, next, text.length()).toString());
    }

    public static String harmless(String text) {
        return CONTROL.matcher(text).replaceAll("\uFFFD");
    }

    /** A copy in which strings, numbers and keys have passed through {@link #text}. */
    public JsonNode json(JsonNode node) {
        return switch (node) {
            case ObjectNode object -> {
                ObjectNode copy = JsonNodeFactory.instance.objectNode();
                object.properties().forEach(entry -> copy.set(text(entry.getKey()), json(entry.getValue())));
                yield copy;
            }
            case ArrayNode array ->
                JsonNodeFactory.instance
                        .arrayNode()
                        .addAll(array.valueStream().map(this::json).toList());
            case TextNode string -> new TextNode(isExactly(string.textValue()) ? MASK : text(string.textValue()));
            default -> node.isNumber() && !find(node.asText()).isEmpty() ? new TextNode(MASK) : node;
        };
    }

    /** The hidden strings that the text holds. */
    public Set<String> foundIn(String text) {
        return find(text).stream().map(HiddenStrings.Match::origin).collect(Collectors.toSet());
    }

    /** Whether the value is marked, or holds a hidden string although it is not. */
    public boolean isHidden(Value value) {
        return value.isHidden()
                || switch (value) {
                    case StringValue(String text) ->
                        isExactly(text) || !find(text).isEmpty();
                    case NumberValue number -> !find(number.toString()).isEmpty();
                    case Sequence sequence -> sequence.elements().stream().anyMatch(this::isHidden);
                    case Mapping mapping ->
                        mapping.entries().entrySet().stream()
                                .anyMatch(entry -> isHidden(Value.of(entry.getKey())) || isHidden(entry.getValue()));
                    default -> false;
                };
    }

    private List<HiddenStrings.Match> find(String text) {
        return find(text, false);
    }

    private synchronized List<HiddenStrings.Match> find(String text, boolean pieces) {
        return indexed().find(text, pieces);
    }

    private synchronized boolean isExactly(String text) {
        return indexed().isExactly(text);
    }

    private HiddenStrings indexed() {
        pending.forEach(Runnable::run);
        pending.clear();
        return hidden;
    }
}
