package dev.loam.engine.change;

import static dev.loam.engine.change.Shapes.SCHEMA;
import static dev.loam.engine.change.Shapes.path;
import static dev.loam.engine.change.Shapes.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.schema.Schema;
import dev.loam.engine.schema.SchemaValues;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValuePath;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContractTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            absent     | name = "a"            | name = "a", id = unknown, size = 1 |
            name = "A" | name = "a"            | name = "A"                    |
            absent     | name = prefixed       | name = unknown                |
            absent     | token = "t"           |                               |
            absent     | set = [{}]            | set = [{name = "a"}, {}]      |
            absent     | list = unknown        | list = unknown                |
            absent     | set_of = [{}, {size = 1}] | set_of = [{id = unknown}, {id = unknown}] |
            absent     | name = "a"            | name = "b"                    | .name: is planned as "b", but configured as "a"
            name = "a" |                       | name = "a"                    | .name: is planned as "a", but is neither
            absent     | password = "a"        | password = "b"                | .password: is planned as a hidden value, but configured as a hidden
            absent     |                       | absent                        | the object: is configured, but planned to be absent
            absent     |                       | single = {}                   | .single: is planned, but not configured
            absent     | list = [{}]           | list = []                     | .list: the plan has 0 elements
            absent     | list = [{}]           | list = [unknown]              | .list: a block is planned as unknown
            absent     | set = [{}]            | set = unknown                 | .set: a block is planned as unknown
            absent     |                       | set = null                    | .set: is planned as null
            absent     | list = unknown        | list = []                     | .list: is planned as known
            absent     | map = {a = {}}        | map = {b = {}}                | .map["a"]: is configured, but planned to be absent
            absent     | list_of = [{size = 1}] | list_of = [{size = 2}]       | .list_of[0].size: is planned as 2
            absent     | set_of = [{}]         | set_of = unknown              | .set_of: is configured, but planned as unknown
            absent     | set_of = [{}]         | set_of = [{}, {id = 1}]       | .set_of: the plan has 2 elements
            """)
    void judgesAPlan(String prior, String config, String planned, String problem) {
        assertProblem(PlanValidity.check(SCHEMA, value(prior), value(config), value(planned), true), problem);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            id = unknown, extra = unknown  | id = "a", extra = [1]          |
            list = unknown, single = unknown | list = [{}]                  |
            set = [{name = unknown}, {name = unknown}] | set = [{name = "a"}] |
            id = prefixed                  | id = "id-1"                    |
            id = prefixed                  | id = "x"                       | .id: is now "x", which the plan had ruled out
            name = "a"                     | name = unknown                 | .name: was "a", but is now a string, known only
                                           | tags = {}                      | .tags: was null
            tags = {a = 1}                 | tags = {}                      | .tags["a"]: has vanished
            extra = 1                      | extra = "1"                    | .extra: has changed its type
            login = [{password = "a"}]     | login = [{password = "b"}]     | .login[0].password: has changed; its values are hidden
            list = [{}]                    | list = [{}, {}]                | .list[1]: has appeared
            single = {}                    |                                | .single: was present
            set = [{name = unknown}]       | set = [{name = 1}, {name = 2}] | .set: the set has grown
            set_of = [{name = "a"}, {}]    | set_of = [{}]                  | .set_of: an element of the planned set
            """)
    void judgesALaterValue(String earlier, String later, String problem) {
        assertProblem(Compatibility.check(SCHEMA, value(earlier), value(later), true), problem);
    }

    private static void assertProblem(List<String> problems, String expected) {
        if (expected == null) {
            assertThat(problems).isEmpty();
        } else {
            assertThat(problems).singleElement().asString().startsWith(expected);
        }
    }

    @Test
    void hidesValuesAndKeysWhenAsked() {
        Value one = value("name = \"hunter1\", tags = {hunter2 = 1}, map = {hunter3 = {size = 1}}");
        Value other = value("name = \"hunter4\", tags = {}, map = {hunter3 = {size = 2}}");
        assertThat(PlanValidity.check(SCHEMA, value("absent"), one, other, false))
                .hasSize(3)
                .noneMatch(problem -> problem.contains("hunter"));
        assertThat(Compatibility.check(SCHEMA, one, other, false))
                .hasSize(3)
                .noneMatch(problem -> problem.contains("hunter"));
    }

    /** The rows on {@code tags.a}, unknown maps and {@code extra} are what tofu 1.11.5 does. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            name         | name = "a"               | name = sensitive("b"), size = 1 | name = sensitive("a"), size = 1
            name         | absent                   | name = "b"                      | name = "b"
            list[0].name | list = [{name = "a"}]    | list = [{name = "b"}, {}]       | list = [{name = "a"}, {}]
            list[1].name | list = [{name = "a"}]    | list = [{}, {name = "b"}]       | list = [{}, {name = "b"}]
            tags["a"]    | tags = {a = 1, b = 1}    | tags = {b = 2}                  | tags = {a = 1, b = 2}
            tags["a"]    |                          | tags = {a = 2}                  | tags = {}
            tags["a"]    | tags = {a = 1}           |                                 | tags = {a = 1}
            tags["a"]    | tags = {b = 1}           |                                 |
            tags.a       | tags = {a = 1}           | tags = {a = 2}                  | tags = {a = 2}
            tags         | tags = {a = 1}           | tags = unknown                  | tags = unknown
            extra["a"]   | extra = {a = 1, b = 1}   | extra = {a = 2, b = 2}          | extra = {a = 1, b = 1}
            extra["a"].b | extra = {a = {b = 1}}    | extra = {a = {b = 2}}           | extra = {a = {b = 2}}
            """)
    void ignoresChanges(String path, String prior, String config, String expected) {
        assertThat(IgnoredChanges.apply(SCHEMA, value(prior), value(config), List.of(path(path))))
                .isEqualTo(value(expected));
    }

    @Test
    void ignoringAllKeepsWhatCanBeConfigured() {
        assertThat(IgnoredChanges.all(SCHEMA, value("id = 1, size = 2, set = [{id = 3, name = 4}]")))
                .isEqualTo(value("size = 2, set = [{name = 4}]"));
    }

    @Test
    void normalizesLegacyBlocks() {
        assertThat(LegacyBlocks.normalize(
                        SCHEMA, value("list = null, group = null, map = null, set = unknown, list_of = unknown")))
                .isEqualTo(
                        value("map = null, set = [{name = unknown, id = unknown, size = unknown}], list_of = unknown"));
    }

    @Test
    void keepsTheReplacePathsThatMatter() {
        List<ValuePath> reported = Stream.of("id", "name", "size", "tags[\"a\"]", "login[0].token")
                .map(Shapes::path)
                .toList();
        Value prior = value("id = 1, name = 1, login = [{}]");
        assertThat(ReplacePaths.filter(SCHEMA, prior, value("id = 1, name = unknown, tags = {a = 1}"), reported))
                .containsExactlyInAnyOrder(path("name"), path("tags[\"a\"]"), path("login[0].token"));
        assertThatThrownBy(() -> ReplacePaths.filter(SCHEMA, prior, prior, List.of(path("list[0].name"))))
                .isInstanceOf(ValueException.class);
    }

    @Test
    void ordersReplacePathsAsTofuDoes() {
        List<ValuePath> order = Stream.of("min_lower", "min_upper", "min_numeric", "keepers", "length", "special")
                .map(Shapes::path)
                .toList();
        assertThat(ReplacePaths.filter(Schema.EMPTY, Value.UNKNOWN, Value.UNKNOWN, order.reversed()))
                .isEqualTo(order);
    }

    @Test
    void appliesTheSchemasFlags() {
        Value given = value("token = ephemeral(\"t\"), login = [{password = \"p\", token = \"t\"}]");
        assertThat(SchemaValues.markSensitive(SCHEMA, SchemaValues.withoutWriteOnly(SCHEMA, given)))
                .isEqualTo(value("password = sensitive(null), login = [{password = sensitive(\"p\")}]"));
        assertThat(SchemaValues.pathsWith(SCHEMA, given, Schema.Flag.WRITE_ONLY))
                .containsExactly(path("login[0].token"), path("token"));
    }
}
