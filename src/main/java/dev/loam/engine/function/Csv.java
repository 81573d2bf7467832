package dev.loam.engine.function;

import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueLimits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Reads the argument of {@code csvdecode}. */
final class Csv {
    private static final CSVFormat FORMAT =
            CSVFormat.RFC4180.builder().setIgnoreEmptyLines(true).get();

    /** A lone carriage return is data, but a line end to the library. No valid text holds this stand-in. */
    private static final String RETURN =
            String.valueOf(Character.MIN_HIGH_SURROGATE).repeat(2) + ' ';

    private Csv() {}

    static Value read(Arguments arguments) {
        String text = arguments.string(0).replace("\r\n", "\n");
        text = text.endsWith("\r") ? text.substring(0, text.length() - 1) : text;
        checkQuotes(text, arguments);
        try (CSVParser parser = CSVParser.parse(text.replace("\r", RETURN), FORMAT)) {
            Iterator<CSVRecord> records = parser.iterator();
            arguments.require(records.hasNext(), 0, "it has no header line");
            List<String> names = fields(records.next());
            Map<String, Type> columns = new HashMap<>();
            for (String name : names) {
                if (columns.put(name, Type.STRING) != null) {
                    throw arguments.reject(0, "two columns have the same name", Text.quote(name));
                }
            }
            List<Value> rows = new ArrayList<>();
            while (records.hasNext()) {
                arguments.checkCancellation();
                List<String> fields = fields(records.next());
                if (fields.size() != names.size()) {
                    throw arguments.reject(
                            0, "a row has not as many fields as the header", "line " + parser.getCurrentLineNumber());
                }
                Map<String, Value> row = new HashMap<>();
                for (int column = 0; column < names.size(); column++) {
                    row.put(names.get(column), Value.of(fields.get(column)));
                }
                rows.add(Value.object(row));
                ValueLimits.checkElements((long) rows.size() * names.size());
            }
            return Value.list(Type.object(columns), rows);
        } catch (IOException | UncheckedIOException failure) {
            throw arguments.reject(0, "it cannot be read as CSV", failure.getMessage());
        }
    }

    private static List<String> fields(CSVRecord row) {
        return row.stream()
                .map(field -> Text.normalize(field.replace(RETURN, "\r")))
                .toList();
    }

    /** The library would let a quote stand inside an unquoted field, and spaces after a quoted one. */
    private static void checkQuotes(String text, Arguments arguments) {
        boolean opens = true;
        for (int at = text.indexOf('"'); at >= 0; at = text.indexOf('"', at + 1)) {
            int outside = opens ? at - 1 : at + 1;
            if (outside >= 0 && outside < text.length() && ",\n\"".indexOf(text.charAt(outside)) < 0) {
                throw arguments.reject(
                        0,
                        "a quote must enclose a whole field",
                        "line " + text.substring(0, at + 1).lines().count());
            }
            opens = !opens;
        }
    }
}
