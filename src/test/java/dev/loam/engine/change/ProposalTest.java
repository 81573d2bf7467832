package dev.loam.engine.change;

import static dev.loam.engine.change.Shapes.SCHEMA;
import static dev.loam.engine.change.Shapes.value;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProposalTest {
    /** X is the nested block type, and then the nested attribute, of each listed nesting. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            single single_of group | X = {name = "a", id = 1}             | X = {name = "b"}                | X = {name = "b", id = 1}
            single single_of       | X = {name = "a", id = 1}             | X = null                        | X = null
            single single_of       | absent                               | X = {name = "b"}                | X = {name = "b"}
            single single_of group | X = {name = "a", id = 1}             | X = unknown                     | X = unknown
            list list_of           | X = [{name = "a", id = 1}]           | X = [{name = "b"}, {name = "a"}] | X = [{name = "b", id = 1}, {name = "a"}]
            list list_of set set_of | X = [{name = "a", id = 1}]          | X = []                          | X = []
            list list_of set set_of | X = [{name = "a", id = 1}]          | X = unknown                     | X = unknown
            list list_of           | X = [{name = "a", id = 1}]           | X = [{name = unknown}]          | X = [{name = unknown, id = 1}]
            map map_of             | X = {k = {id = 1}, gone = {id = 2}}  | X = {k = {name = "a"}, new = {}} | X = {k = {name = "a", id = 1}, new = {}}
            map map_of             | X = {k = {id = 1}}                   | X = unknown                     | X = unknown
            set set_of             | X = [{name = "a", id = 1}, {name = "b", id = 2}] | X = [{name = "b"}, {name = "c"}] | X = [{name = "b", id = 2}, {name = "c"}]
            set set_of             | X = [{name = "a", id = 1, size = 1}] | X = [{name = "a", size = 2}]    | X = [{name = "a", size = 2}]
            set set_of             | X = [{name = "a", id = 1, size = 1}] | X = [{name = "a", size = 1}, {name = "a"}] | X = [{name = "a", id = 1, size = 1}, {name = "a"}]
            set set_of             | X = [{name = "a", id = 1}]           | X = [{name = unknown}, {name = unknown}] | X = [{name = unknown}, {name = unknown}]
            list                   | X = [{name = "a", id = 1}]           | X = [unknown]                   | X = [{name = unknown, size = unknown, id = 1}]
            set                    | X = [{name = "a", id = 1}]           | X = [unknown, {name = "a"}]     | X = [{name = unknown, size = unknown}, {name = "a", id = 1}]
            map                    | absent                               | X = {k = unknown}               | X = {k = {name = unknown, size = unknown}}
            list_of                | X = [{name = "a", id = 1}]           | X = [unknown]                   | X = [{name = unknown, size = unknown, id = unknown}]
            auto                   | X = {id = 1, size = 2}               | X = null                        | X = {id = 1, size = 2}
            auto                   | X = {id = 1, name = "a"}             | X = null                        | X = null
            size                   | X = 1, id = 2, name = "a"            | X = null                        | X = 1, id = 2
            size                   | X = 1                                | X = unknown                     | X = unknown
            """)
    void merges(String names, String prior, String config, String proposed) {
        for (String name : names.split(" ", -1)) {
            assertThat(Proposal.of(SCHEMA, value(prior.replace("X", name)), value(config.replace("X", name))))
                    .as(name)
                    .isEqualTo(value(proposed.replace("X", name)));
        }
    }

    @Test
    void aDeferredReadKnowsOnlyItsConfiguration() {
        String open = "id = unknown, size = unknown";
        assertThat(Proposal.ofDeferredRead(SCHEMA, value("size = 1, list = [{}], map_of = {k = {}}, set = [{}]")))
                .isEqualTo(value(
                        "size = 1, id = unknown, auto = unknown, group = {O}, list = [{O}], map_of = {k = {O}}, set = [{}]"
                                .replace("O", open)));
    }
}
