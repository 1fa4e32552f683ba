import { ApiProperty } from '@nestjs/swagger';
import { Field } from '../../platform/validation/field.js';
import { lowerCased, stringRule } from '../../platform/validation/rules.js';

export class SignInLinkDto {
  @Field(stringRule(lowerCased, () => undefined), { description: 'What follows `#` in the link.' })
  token!: string;
}

export class SignInMethodsView {
  @ApiProperty({ description: "Whether `/auth/oidc` leads to the company's provider." })
  oidc!: boolean;
  @ApiProperty({ description: 'Whether `/auth/email` sends links.' }) email!: boolean;
}

export class SignedOutView {
  @ApiProperty() signedOut!: boolean;
}
