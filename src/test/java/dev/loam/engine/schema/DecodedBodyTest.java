package dev.loam.engine.schema;

import static dev.loam.engine.schema.Schema.Flag.COMPUTED;
import static dev.loam.engine.schema.Schema.Flag.OPTIONAL;
import static dev.loam.engine.schema.Schema.Flag.REQUIRED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.hcl.Hcl;
import dev.loam.engine.hcl.LocalsScope;
import dev.loam.engine.schema.Schema.Attribute;
import dev.loam.engine.schema.Schema.Nested;
import dev.loam.engine.schema.Schema.Nesting;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DecodedBodyTest {
    private static final Schema LEAF = new Schema(
            Map.of("a", Attribute.of(Type.STRING, OPTIONAL), "n", Attribute.of(Type.NUMBER, OPTIONAL)), Map.of());
    private static final Schema LOOSE = new Schema(Map.of("any", Attribute.of(Type.DYNAMIC, OPTIONAL)), Map.of());
    private static final Schema LEGACY = new Schema(
            Map.of(
                    "id", Attribute.of(Type.STRING, COMPUTED),
                    "size", Attribute.of(Type.NUMBER, OPTIONAL),
                    "tags", Attribute.of(Type.map(Type.STRING), OPTIONAL),
                    "rule", Attribute.of(Type.set(LEAF.type()), OPTIONAL, COMPUTED)),
            Map.of(
                    "one", new Nested(LEAF, Nesting.SINGLE, 0, 0),
                    "group", new Nested(LEAF, Nesting.GROUP, 0, 0),
                    "list", new Nested(LEAF, Nesting.LIST, 0, 3),
                    "set", new Nested(LEAF, Nesting.SET, 0, 0),
                    "map", new Nested(LEAF, Nesting.MAP, 0, 0),
                    "loose", new Nested(LOOSE, Nesting.LIST, 0, 0),
                    "outer",
                            new Nested(
                                    new Schema(
                                            LEAF.attributes(), Map.of("inner", new Nested(LEAF, Nesting.LIST, 0, 0))),
                                    Nesting.LIST,
                                    0,
                                    0)));
    private static final Schema MEMBERS = new Schema(
            Map.of("key", Attribute.of(Type.STRING, REQUIRED), "n", Attribute.of(Type.NUMBER, OPTIONAL)), Map.of());
    private static final Schema MODERN = new Schema(
            Map.of(
                    "items", Attribute.of(new Nested(MEMBERS, Nesting.LIST, 0, 0), Set.of(REQUIRED)),
                    "rule", Attribute.of(Type.set(LEAF.type()), OPTIONAL)),
            Map.of("needed", new Nested(LEAF, Nesting.LIST, 1, 0)));

    private final LocalsScope scope = new LocalsScope(Map.of(
            "unknown", Value.unknown(Type.list(Type.STRING)),
            "secret", Value.tuple(List.of(Value.of("hunter2"))).marked(Mark.SECRET)));

    private static DecodedBody decode(Schema schema, String text) {
        Diagnostics diagnostics = new Diagnostics();
        Body body = Hcl.parseFile(text.startsWith("{") ? "a.tf.json" : "a.tf", text.getBytes(StandardCharsets.UTF_8));
        DecodedBody decoded = DecodedBody.of(body, schema, diagnostics);
        diagnostics.throwIfErrors();
        return decoded;
    }

    private Mapping evaluate(String text) {
        Value value = decode(LEGACY, text).evaluate(scope);
        assertThat(Conversion.conforms(value.type(), LEGACY.type())).isTrue();
        return (Mapping) value;
    }

    private void holds(String text, String condition) {
        assertThat(new LocalsScope(Map.of("it", evaluate(text))).evaluate(condition))
                .isEqualTo(Value.of(true));
    }

    private List<String> errors(Schema schema, String text) {
        Diagnostics diagnostics = new Diagnostics();
        diagnostics.attempt(() -> decode(schema, text).evaluate(scope));
        return diagnostics.toList().stream().map(Diagnostic::summary).toList();
    }

    private static String dynamic(String type, String forEach, String content) {
        return "dynamic \"" + type + "\" {\nfor_each = " + forEach + "\ncontent {\n" + content + "\n}\n}\n";
    }

    @Test
    void anEmptyBodyGivesTheEmptyValue() {
        assertThat(evaluate("")).isEqualTo(SchemaValues.empty(LEGACY));
    }

    @Test
    void bothSyntaxesFillEveryNesting() {
        Mapping value = evaluate("""
                size = "2"
                tags = { a = 1 }
                one { a = 1 }
                group { n = 1 }
                list { a = "z" }
                list {}
                set { a = "x" }
                set { a = "x" }
                map "k" { n = 3 }
                loose { any = 1 }
                loose { any = [] }
                """);
        assertThat(new LocalsScope(Map.of("it", value)).evaluate("jsonencode(local.it)"))
                .isEqualTo(Value.of("""
                        {"group":{"a":null,"n":1},"id":null,"list":[{"a":"z","n":null},{"a":null,"n":null}],\
                        "loose":[{"any":1},{"any":[]}],"map":{"k":{"a":null,"n":3}},"one":{"a":"1","n":null},"outer":[],\
                        "rule":null,"set":[{"a":"x","n":null}],"size":2,"tags":{"a":"1"}}"""));
        assertThat(evaluate("""
                {"size": "${1 + 1}", "tags": {"a": 1}, "one": {"a": 1}, "group": {"n": 1}, "list": [{"a": "z"}, {}],
                 "dynamic": {"set": {"for_each": ["x", "x"], "iterator": "i", "content": {"a": "${i.value}"}}},
                 "map": {"k": {"n": 3}}, "loose": [{"any": 1}, {"any": []}]}""")).isEqualTo(value);
    }

    @Test
    void dynamicBlocksKeepTheirPlaceAndNest() {
        holds(
                "list { a = 0 }\n" + dynamic("list", "{ k = 1 }", "a = list.key") + "list { a = 2 }\n",
                "join(\",\", local.it.list[*].a) == \"0,k,2\"");
        String nested = dynamic(
                "outer", "[[7, 8]]", dynamic("inner", "outer.value", "a = upper(\"${outer.key}${inner.value}\")"));
        holds(nested, "join(\",\", local.it.outer[0].inner[*].a) == \"07,08\"");
        holds(
                "dynamic map {\nfor_each = [4]\niterator = i\nlabels = [i.value]\ncontent { n = i.key }\n}",
                "local.it.map[\"4\"].n == 0");
    }

    @Test
    void iteratorsAreNotFreeNames() {
        DecodedBody body = decode(
                LEGACY,
                "size = inner.size\n"
                        + dynamic("outer", "outer.all", dynamic("inner", "outer.value", "a = f(inner.key, var.x)")));
        assertThat(body.traversals()).extracting(Expressions::text).containsExactly("inner.size", "outer.all", "var.x");
        assertThat(body.calls()).extracting(Expression.Call::name).containsExactly("f");
    }

    @Test
    void anUnknownForEachLeavesTheCollectionUnknown() {
        assertThat(evaluate("list {}\n".repeat(4) + dynamic("list", "local.unknown", "a = [][0]"))
                        .get("list"))
                .isEqualTo(Value.unknown(Type.list(LEAF.type())));
        Value element = Value.object(Map.of("a", Value.unknown(Type.STRING), "n", Value.nullOf(Type.NUMBER)));
        assertThat(evaluate(dynamic("one", "local.unknown", "a = 1")).get("one"))
                .isEqualTo(element);
        assertThat(evaluate(dynamic("rule", "local.unknown", "a = 1")).get("rule"))
                .isEqualTo(Value.set(LEAF.type(), List.of(element)));
    }

    @Test
    void theMarksOfForEachGoToTheWrittenArgumentsAndNestedUsesStayHidden() {
        ValuePath block = ValuePath.ROOT.attribute("outer").index(Value.of(0));
        assertThat(Marks.paths(
                        evaluate(dynamic("outer", "sensitive([1])", "a = 0\ninner {\na = 0\nn = outer.value\n}"))))
                .isEqualTo(Map.of(
                        block.attribute("a"), Set.of(Mark.SENSITIVE),
                        block.attribute("inner").index(Value.of(0)).attribute("n"), Set.of(Mark.SECRET)));
    }

    @Test
    void aSecretIsNeverRefusedOrQuoted() {
        String labelled = "dynamic map {\nfor_each = [0]\nlabels = [%s]\ncontent {}\n}";
        assertThat(evaluate(labelled.formatted("local.secret[0]")).get("map").marks())
                .containsExactly(Mark.SECRET);
        assertThat(errors(LEGACY, labelled.formatted("sensitive(1)"))).containsExactly("Invalid dynamic block label");
        for (String content : List.of("n = outer.value", "n = tonumber(outer.value)", "inner { n = outer.value }")) {
            Diagnostics diagnostics = new Diagnostics();
            diagnostics.attempt(() -> evaluate(dynamic("outer", "local.secret", content)));
            assertThat(diagnostics.toList())
                    .singleElement()
                    .extracting(error -> error + " " + error.values())
                    .asString()
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void anAttributeOfAnOldProviderCanBeWrittenAsBlocks() {
        assertThat(evaluate("rule { a = 1 }")).isEqualTo(evaluate("rule = [{ a = 1, n = null }]"));
        assertThat(evaluate(dynamic("rule", "[]", "")).get("rule").isNull()).isTrue();
        holds("{\"rule\": []}", "length(local.it.rule) == 0");
        assertThat(errors(LEGACY, "rule = []\nrule {}")).containsExactly("Unsupported block type");
        assertThat(errors(MODERN, "items = []\nneeded {}\nrule {}")).containsExactly("Unsupported block type");
    }

    @Test
    void nestedAttributesMayLeaveOutOptionalMembers() {
        Value value = decode(MODERN, "items = [{ key = 1 }]\nneeded {}").evaluate(scope);
        assertThat(value.type()).isEqualTo(MODERN.type());
        assertThat(errors(MODERN, "items = [{ n = 1 }]\nneeded {}")).containsExactly("Incorrect attribute value type");
    }

    @Test
    void reportsAllThatIsWrong() {
        assertThat(errors(MODERN, "")).containsExactly("Missing required argument");
        assertThat(errors(MODERN, "items = []")).containsExactly("Insufficient needed blocks");
        assertThat(errors(
                        LEGACY,
                        "id = 1\nsize = true\none {}\none {}\nmap a {}\nmap a {}\n" + "list {}\n".repeat(4)
                                + dynamic("set", "null", "")))
                .containsExactly(
                        "Value for unconfigurable attribute",
                        "Incorrect attribute value type",
                        "Duplicate one block",
                        "Duplicate map block",
                        "Too many list blocks",
                        "Invalid dynamic for_each value");
        assertThat(errors(LEGACY, "sise = 1\nmap {}\ndynamic list { for_each = [] }\n" + dynamic("lst", "[]", "")))
                .containsExactly(
                        "Unsupported argument",
                        "Missing key for map",
                        "Missing dynamic content block",
                        "Unsupported block type");
        assertThat(errors(LEGACY, "id = null")).isEmpty();
    }

    @Test
    void contentIsCheckedOnlyIfThereMayBeAnElement() {
        assertThat(errors(LEGACY, dynamic("list", "[]", "newer = 1"))).isEmpty();
        assertThat(errors(LEGACY, dynamic("list", "local.unknown", "newer = 1")))
                .containsExactly("Unsupported argument");
    }

    @Test
    void tooManyGeneratedBlocksAreRefused() {
        assertThat(errors(LEGACY, dynamic("outer", "range(1000)", dynamic("inner", "range(1000)", ""))))
                .containsExactly("Result is too large");
    }

    @Test
    void locatesTheNearestSource() {
        DecodedBody body = decode(
                LEGACY,
                "tags = { k = 10 }\none { a = 11 }\nlist {}\n" + dynamic("list", "[1, 2]", "a = 12")
                        + "map m { n = 13 }");
        ValuePath list = ValuePath.ROOT.attribute("list");
        assertThat(Stream.of(
                                ValuePath.ROOT.attribute("tags").index(Value.of("k")),
                                ValuePath.ROOT.attribute("one").attribute("a"),
                                list.index(Value.of(0)).attribute("a"),
                                list.index(Value.of(2)).attribute("a"),
                                ValuePath.ROOT
                                        .attribute("map")
                                        .index(Value.of("m"))
                                        .attribute("n"),
                                ValuePath.ROOT.attribute("size"))
                        .map(path -> body.locate(path).map(SourceRange::text).orElse("none")))
                .containsExactly("10", "11", "list", "12", "13", "none");
    }
}
