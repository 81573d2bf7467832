terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.46" }
  }
}

variable "regions" {
  type = map(string)
  default = {
    eu-west-1      = "10.1.0.0/16"
    us-east-1      = "10.2.0.0/16"
    ap-southeast-2 = "10.3.0.0/16"
  }
}

provider "aws" {
  alias    = "by_region"
  for_each = toset(keys(var.regions))

  region                  = each.key
  skip_metadata_api_check = true
  s3_use_path_style       = true
  default_tags {
    tags = { ManagedBy = "loam", Region = each.key }
  }
}

module "region" {
  source    = "./region"
  for_each  = var.regions
  providers = { aws = aws.by_region[each.key] }

  cidr = each.value
}

output "vpc_arns" { value = { for r, m in module.region : r => m.vpc_arn } }
