package dev.loam.engine.plugin;

/** The calls that Loam makes, with their names in protocols 5 and 6. */
enum Call {
    SCHEMA("GetSchema", "GetProviderSchema"),
    IDENTITY_SCHEMAS("GetResourceIdentitySchemas"),
    VALIDATE_CONFIGURATION("PrepareProviderConfig", "ValidateProviderConfig"),
    VALIDATE_MANAGED("ValidateResourceTypeConfig", "ValidateResourceConfig"),
    VALIDATE_DATA("ValidateDataSourceConfig", "ValidateDataResourceConfig"),
    VALIDATE_EPHEMERAL("ValidateEphemeralResourceConfig"),
    CONFIGURE("Configure", "ConfigureProvider"),
    UPGRADE("UpgradeResourceState"),
    READ("ReadResource"),
    PLAN("PlanResourceChange"),
    APPLY("ApplyResourceChange"),
    IMPORT("ImportResourceState"),
    MOVE("MoveResourceState"),
    READ_DATA("ReadDataSource"),
    OPEN("OpenEphemeralResource"),
    RENEW("RenewEphemeralResource"),
    CLOSE("CloseEphemeralResource"),
    FUNCTIONS("GetFunctions"),
    CALL_FUNCTION("CallFunction"),
    STOP("Stop", "StopProvider");

    private final String nameIn5;
    private final String nameIn6;

    Call(String name) {
        this(name, name);
    }

    Call(String nameIn5, String nameIn6) {
        this.nameIn5 = nameIn5;
        this.nameIn6 = nameIn6;
    }

    String path(int protocol) {
        return protocol == 5 ? "tfplugin5.Provider/" + nameIn5 : "tfplugin6.Provider/" + nameIn6;
    }

    @Override
    public String toString() {
        return nameIn6;
    }
}
