terraform {
  required_providers {
    null = { source = "hashicorp/null", configuration_aliases = [null.given] }
  }
}

variable "text" {}

resource "null_resource" "given" {
  provider = null.given
  triggers = { text = var.text }
}

resource "null_resource" "inherited" {}

resource "random_id" "implied" { byte_length = 8 }

output "id" { value = null_resource.given.id }

variable "passing" {
  default    = null
  ephemeral  = true
  deprecated = "Leave it out."
}

output "passed" {
  value      = var.passing
  ephemeral  = true
  deprecated = "Use id."
}

output "computed" { value = upper("no references") }
