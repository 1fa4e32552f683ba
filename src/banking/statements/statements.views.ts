import { ApiProperty } from '@nestjs/swagger';
import { formatUnits } from '../../money/amounts.js';
import { NULLABLE_TEXT } from '../../platform/http/operation.js';
import type { BankStatement } from './bank-statement.entity.js';
import { addsUp } from './join-pages.js';

export class StatementView {
  @ApiProperty() statementId!: string;
  @ApiProperty({
    ...NULLABLE_TEXT,
    description: 'Null if its number fits none, or several, until it is assigned.',
  })
  bankAccountId!: string | null;
  @ApiProperty({ description: 'The account, as the bank names it.' }) number!: string;
  @ApiProperty() asset!: string;
  @ApiProperty(NULLABLE_TEXT) opening!: string | null;
  @ApiProperty(NULLABLE_TEXT) closing!: string | null;
  @ApiProperty({ type: String, format: 'date', nullable: true }) closingDate!: string | null;
  @ApiProperty() lineCount!: number;
  @ApiProperty({
    type: Boolean,
    nullable: true,
    description:
      'False if its lines do not lead from its opening to its closing balance. Null while a page is missing.',
  })
  balanced!: boolean | null;
}

type Figures = Omit<BankStatement, 'statementAccountId' | 'position'>;

export function viewStatement(
  statement: Figures & Pick<StatementView, 'bankAccountId' | 'number' | 'asset'>,
): StatementView {
  const { id, bankAccountId, number, asset, opening, closing, closingDate, lineCount } = statement;
  return {
    statementId: id,
    bankAccountId,
    number,
    asset,
    opening: opening && formatUnits(opening, asset),
    closing: closing && formatUnits(closing, asset),
    closingDate,
    lineCount,
    balanced: statement.awaitsPages ? null : addsUp(statement),
  };
}
