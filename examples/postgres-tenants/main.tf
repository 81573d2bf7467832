terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql", version = "~> 1.26" }
    random     = { source = "hashicorp/random", version = "~> 3.9" }
  }
}

variable "admin_password" {
  type      = string
  sensitive = true
}

variable "servers" {
  type = map(object({
    host    = string
    port    = optional(number, 5432)
    sslmode = optional(string, "require")
  }))
}

variable "tenants" {
  type = map(object({
    server           = string
    connection_limit = optional(number, 20)
    password_epoch   = optional(number, 1)
  }))
  default = {
    acme    = { server = "blue", connection_limit = 50 }
    globex  = { server = "blue" }
    initech = { server = "green" }
  }

  validation {
    condition     = alltrue([for t in var.tenants : contains(keys(var.servers), t.server)])
    error_message = "Every tenant must name a server listed in var.servers."
  }
}

provider "postgresql" {
  alias    = "server"
  for_each = var.servers

  host            = each.value.host
  port            = each.value.port
  username        = "postgres"
  password        = var.admin_password
  sslmode         = each.value.sslmode
  connect_timeout = 5
}

module "tenant" {
  source    = "./tenant"
  for_each  = var.tenants
  providers = { postgresql = postgresql.server[each.value.server] }

  name             = each.key
  connection_limit = each.value.connection_limit
  password_epoch   = each.value.password_epoch
}

# One monitoring role on each server that has tenants.
resource "postgresql_role" "monitor" {
  for_each = toset([for t in var.tenants : t.server])
  provider = postgresql.server[each.key]

  name  = "monitor"
  roles = ["pg_monitor"]
}

output "placement" { value = { for k, t in var.tenants : k => t.server } }

output "dsn" {
  sensitive = true
  value = {
    for k, t in var.tenants : k => format("postgres://%s:%s@%s:%d/%s",
      module.tenant[k].owner, urlencode(module.tenant[k].password),
    var.servers[t.server].host, var.servers[t.server].port, module.tenant[k].database)
  }
}
