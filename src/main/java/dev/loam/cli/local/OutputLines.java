package dev.loam.cli.local;

import dev.loam.engine.state.StoredOutput;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The root outputs after an apply, in the language's own syntax. */
final class OutputLines {
    private final List<String> lines = new ArrayList<>(List.of("", "Outputs:", ""));

    private OutputLines() {}

    static List<String> of(Map<String, StoredOutput> outputs) {
        OutputLines text = new OutputLines();
        new TreeMap<>(outputs).forEach((name, output) -> {
            if (output.sensitive()) {
                text.lines.add(name + " = <sensitive>");
            } else {
                text.add("", name + " = ", output.value(), "");
            }
        });
        return outputs.isEmpty() ? List.of() : text.lines;
    }

    private void add(String indent, String before, Value value, String after) {
        if (value instanceof Sequence sequence && !sequence.elements().isEmpty()) {
            lines.add(indent + before + "[");
            sequence.elements().forEach(element -> add(indent + "  ", "", element, ","));
            lines.add(indent + "]" + after);
        } else if (value instanceof Mapping mapping && !mapping.entries().isEmpty()) {
            lines.add(indent + before + "{");
            mapping.entries().forEach((key, element) -> add(indent + "  ", Text.quote(key) + " = ", element, ""));
            lines.add(indent + "}" + after);
        } else {
            lines.add(indent
                    + before
                    + (value instanceof StringValue(String text) ? Text.quote(text) : ValueJson.encodeUntyped(value))
                    + after);
        }
    }
}
