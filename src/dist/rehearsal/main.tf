variable "size" {
  type    = number
  default = 2

  validation {
    condition     = var.size > 0
    error_message = "The size must be above 0."
  }
}

locals {
  names = toset([for index in range(var.size) : format("item-%02d", index)])
}

resource "terraform_data" "item" {
  for_each         = local.names
  input            = merge({ name = upper(each.key) }, { size = var.size, json = jsonencode([sha256(each.key)]) })
  triggers_replace = try(regex("[0-9]+$", each.key), "")
}

resource "terraform_data" "total" {
  count = 1
  input = "${length(terraform_data.item)} of ${join(", ", sort(local.names))} in ${cidrsubnet("10.0.0.0/16", 8, var.size)}"
}

output "names" {
  value = { for name, item in terraform_data.item : name => item.output.name if item.id != "" }
}
