terraform {
  required_providers {
    null  = { source = "hashicorp/null", version = ">= 3, ~> 3.1" }
    local = { source = "hashicorp/local" }
  }
}

provider "null" {}

provider "null" {
  alias    = "zone"
  for_each = toset(["a", "b"])
}

provider "tls" {
  proxy {
    from_env = false
  }
}

variable "size" {
  type        = number
  default     = 2
  description = "How many"
}

variable "token" {
  default   = "hush"
  sensitive = true
}

variable "shape" {
  type     = object({ names = optional(list(string), ["x"]) })
  default  = {}
  nullable = false
}

locals {
  names = { first = "a" }
}

data "cloudinit_config" "boot" {
  gzip          = false
  base64_encode = false
  part {
    content = "echo ${var.shape.names[0]}"
  }
  dynamic "part" {
    for_each = local.names
    content {
      content = part.value
    }
  }
}

resource "null_resource" "counted" {
  count    = var.size
  triggers = { index = count.index, boot = data.cloudinit_config.boot.rendered, where = path.module }
  provisioner "local-exec" {
    command = "true ${self.id} ${terraform.workspace}"
  }
}

resource "null_resource" "keyed" {
  for_each   = toset(["a"])
  provider   = null.zone[each.key]
  triggers   = { first = null_resource.counted[0].triggers["index"], all = join(",", null_resource.counted[*].id), name = local.names.first }
  depends_on = [module.own, null_resource.counted[1]]
}

resource "null_resource" "wholly_unknown" {
  triggers = jsondecode("{\"id\": \"${null_resource.counted[0].id}\"}")
}

resource "terraform_data" "constant" {
  input            = { list = [1, "two", null], sum = 1 + 2 }
  triggers_replace = null
}

module "m" {
  source     = "./m"
  for_each   = { a = 1 }
  providers  = { null.given = null.zone["a"], null = null }
  text       = "${each.key}-${null_resource.keyed["a"].id}"
  depends_on = [terraform_data.constant]
}

module "own" {
  source = "./own"
}

output "known" {
  value       = upper(var.token)
  sensitive   = true
  description = "Shouted"
  depends_on  = [terraform_data.constant]
}

output "late" { value = [module.m["a"].id, module.own.id, module.own] }
