package dev.loam.engine.function;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Knows each function's name, so that only the families in use are loaded. */
enum Family {
    NUMBERS("abs ceil floor log max min parseint pow signum sum"),
    STRINGS(
            "chomp endswith indent join lower split startswith strcontains strrev substr title trim trimprefix trimspace"
                    + " trimsuffix upper"),
    PATTERNS("regex regexall replace"),
    FORMATS("format formatlist"),
    LISTS("chunklist compact concat distinct flatten range reverse slice sort"),
    SEARCHES("alltrue anytrue coalesce coalescelist contains element index length matchkeys one"),
    MAPS("keys lookup merge transpose values zipmap"),
    SETS("setintersection setproduct setsubtract setunion"),
    CONVERSIONS("ephemeralasnull issensitive nonsensitive sensitive tobool tolist tomap tonumber toset tostring"),
    ENCODINGS("base64decode base64encode base64gunzip base64gzip csvdecode jsondecode jsonencode textdecodebase64"
            + " textencodebase64 urldecode urlencode yamldecode yamlencode"),
    HASHES("base64sha256 base64sha512 bcrypt filebase64sha256 filebase64sha512 filemd5 filesha1 filesha256 filesha512"
            + " md5 rsadecrypt sha1 sha256 sha512 uuid uuidv5"),
    FILES("abspath basename dirname file filebase64 fileexists fileset pathexpand"),
    TEMPLATES("templatefile templatestring"),
    TIMES("formatdate plantimestamp timeadd timecmp timestamp"),
    NETWORKS("cidrcontains cidrhost cidrnetmask cidrsubnet cidrsubnets");

    private static final Map<String, Family> BY_NAME = new HashMap<>();
    private static final Map<String, Builtin> LOADED = new ConcurrentHashMap<>();

    static {
        for (Family family : values()) {
            for (String name : family.names.split(" ", -1)) {
                BY_NAME.put(name, family);
            }
        }
    }

    private final String names;

    Family(String names) {
        this.names = names;
    }

    static Set<String> allNames() {
        return Collections.unmodifiableSet(BY_NAME.keySet());
    }

    static @Nullable Builtin find(String name) {
        Family family = BY_NAME.get(name);
        if (family != null && !LOADED.containsKey(name)) {
            for (Builtin builtin : family.define()) {
                LOADED.putIfAbsent(builtin.name(), builtin);
            }
        }
        return LOADED.get(name);
    }

    private List<Builtin> define() {
        return switch (this) {
            case NUMBERS -> NumberFunctions.define();
            case STRINGS -> StringFunctions.define();
            case PATTERNS -> PatternFunctions.define();
            case FORMATS -> FormatFunctions.define();
            case LISTS -> ListFunctions.define();
            case SEARCHES -> SearchFunctions.define();
            case MAPS -> MapFunctions.define();
            case SETS -> SetFunctions.define();
            case CONVERSIONS -> ConversionFunctions.define();
            case ENCODINGS -> EncodingFunctions.define();
            case HASHES -> HashFunctions.define();
            case FILES -> FileFunctions.define();
            case TEMPLATES -> TemplateFunctions.define();
            case TIMES -> TimeFunctions.define();
            case NETWORKS -> NetworkFunctions.define();
        };
    }
}
